import { database } from "./database";
import type { Address } from "./hotel";
import type { Delivery } from "./outbox/delivery";
import { type Entry, newKey, referenceOf } from "./outbox/entry";
import { Outbox } from "./outbox/outbox";
import { post } from "./outbox/post";
import { day, persistent } from "./outbox/schedule";

/** Every value of every field, by the name that the API knows. */
export type Values = Record<string, string[]>;

/** What a guest has written, and to whom. */
export interface Draft extends Address {
  readonly fields: Values;
  /** The same as the guest saw it, with labels, to copy or to put in an email. */
  readonly text: string;
}

/** The saved record. Every later v1 script must read it: add optional members, and change none. */
export interface Enquiry extends Draft, Entry {
  readonly page: string;
}

export type Sending = Delivery<Enquiry>;

/** The element that each enquiry's events start from, for as long as it is in the page. */
const sources = new WeakMap<Sending, Element>();

export const outbox = new Outbox<Enquiry>({
  name: database,
  askAfter: day,
  expireAfter: 14 * day,
  isWhole: ({ api, hotel, text, fields }) =>
    [api, hotel, text].every((part) => typeof part === "string") && fields instanceof Object,
  transport: ({ api, hotel, fields, key, pressedAt, page }, attempt, signal) =>
    post(
      `${api}/api/hotels/${encodeURIComponent(hotel)}/enquiries`,
      { ...fields, submission_key: key, _attempt: attempt, _age_ms: Math.max(0, Date.now() - pressedAt), _page: page },
      signal,
    ),
  onQueued: (sending) => fire("queued", sending),
  onEnded: (sending) => sending.state === "discarded" || fire(publicState(sending), sending),
});

/**
 * Hands a draft to the outbox. A draft that is already pending, as after a double click or a reload
 * that refilled the form, is tried again rather than made into a second enquiry.
 */
export function submit(draft: Draft, source?: Element, key = newKey()): Sending {
  const twin = [...outbox.pending.values()].find(({ entry }) => contentOf(entry) === contentOf(draft));
  if (twin) {
    twin.schedule = persistent;
    if (twin.state !== "sending") twin.retry();
  }

  const sending = twin ?? outbox.send({ ...draft, key, pressedAt: Date.now(), page: location.href.replace(/#.*/, "") });
  if (source) sources.set(sending, source);
  return sending;
}

/** What the server's fingerprint counts. The rest, such as _token, may differ with each load of the page. */
function contentOf({ api, hotel, fields }: Draft): string {
  const counted = Object.entries(fields).filter(([name]) => !/^(_(?!replyto$|subject$)|submission_key$)/i.test(name));
  return JSON.stringify([api, hotel, counted.sort()]);
}

/** The state in the words that sites see. A discarded enquiry may have arrived, so it is never "refused". */
export function publicState({ state }: Sending): HotelierKit.State {
  if (state === "received") return "delivered";
  return state === "held" || state === "discarded" ? "paused" : state;
}

/** The server's reason, when it has refused. */
export function refusalOf({ answer }: Sending) {
  return answer?.outcome === "refused" ? answer : undefined;
}

function fire(name: string, sending: Sending): void {
  const { hotel, key } = sending.entry;
  const detail: HotelierKit.EventDetail = { hotel, reference: referenceOf(key), code: refusalOf(sending)?.code };
  const source = sources.get(sending);
  const event = new CustomEvent(`hotelierkit:${name}`, { detail, bubbles: true, composed: true });
  (source?.isConnected ? source : document).dispatchEvent(event);
}
