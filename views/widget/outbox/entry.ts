/** One press of Send. It is written once and never changed, so every attempt sends the same thing. */
export interface Entry {
  /** The idempotency key. The server stores one enquiry for it, however often it is sent. */
  readonly key: string;
  /** When Send was pressed, in milliseconds. It tells apart the versions of an entry that share a key. */
  readonly pressedAt: number;
}

/** A random UUID. It does without crypto.randomUUID, which plain-http pages lack. */
export function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const hex = Array.from(bytes, (byte, i) => {
    const marked = i === 6 ? (byte & 0x0f) | 0x40 : i === 8 ? (byte & 0x3f) | 0x80 : byte;
    return marked.toString(16).padStart(2, "0");
  });
  return hex.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** The reference that the server gives this key: its last 40 bits in Crockford base 32. */
export function referenceOf(key: string): string {
  const digits = Number.parseInt(key.slice(-10), 16).toString(32).padStart(8, "0");
  return digits
    .replace(/./g, (digit) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ".charAt(Number.parseInt(digit, 32)))
    .replace(/.{4}/, "$&-");
}
