/** Browsers carry at most 64 KiB past the closing of a tab, and refuse a larger keepalive request. */
const keepaliveLimit = 60_000;

/**
 * Posts JSON so that it outlives the tab where its size allows. It goes as text/plain, which needs
 * no CORS preflight. A redirect fails the attempt: following it would turn the POST into a GET.
 */
export function post(url: string, content: object, signal: AbortSignal): Promise<Response> {
  const body = JSON.stringify(content);
  return fetch(url, {
    method: "POST",
    body,
    signal,
    redirect: "error",
    keepalive: new Blob([body]).size < keepaliveLimit,
  });
}
