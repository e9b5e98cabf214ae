/** The server has committed the entry. */
export interface Receipt {
  outcome: "received";
  id: string;
  reference: string;
}

/** The server will never take this entry as it is. */
export interface Refusal {
  outcome: "refused";
  code: string;
  /** Messages by field name. Those about no field are under "form". */
  errors: Record<string, string[]>;
}

/** Nothing is known: the entry may or may not have arrived. */
export interface Retry {
  outcome: "retry";
  /** The HTTP status, or 0 when no answer came. */
  status: number;
  /** The least time to wait, in milliseconds. */
  after: number;
}

export type Answer = Receipt | Refusal | Retry;

export const silence: Retry = { outcome: "retry", status: 0, after: 0 };

/**
 * Reads a response without trusting its status, which a proxy or a captive portal may have made up.
 * Only a receipt for this key, or a refusal marked as our own, ends the retries. A 401 never does:
 * it is about who is signed in, not about the entry.
 */
export async function classify(response: Response, key: string): Promise<Answer> {
  const { ok, status, headers } = response;
  const body = await response.json().catch(() => null);
  if (ok && body?.outcome === "received" && body.submission_key === key) return body;
  if (headers.has("X-App-Handled") && body?.outcome === "refused" && status !== 401) {
    return { outcome: "refused", code: body.code, errors: body.errors ?? {} };
  }
  const secondsOrDate = headers.get("Retry-After") ?? "0";
  const after = Number(secondsOrDate) * 1000 || (/GMT/.test(secondsOrDate) && Date.parse(secondsOrDate) - Date.now());
  return { outcome: "retry", status, after: after || 0 };
}
