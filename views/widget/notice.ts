import { refusalOf, type Sending } from "./enquiry";
import { type Contact, remembered } from "./hotel";
import { referenceOf } from "./outbox/entry";
import type { Words } from "./words";

/** A button's label and what it does, or a link's label and where it leads. */
export type Action = [label: string, effect: (() => void) | string];

/** All that a guest is told at one moment. */
export interface Notice {
  tone: "calm" | "good" | "warning" | "bad";
  lines: string[];
  buttons?: Action[];
  /** The other ways to reach the hotel. */
  links?: Action[];
  /** A note in English for whoever installs the form. */
  hint?: string;
}

/** The truth about an enquiry on its way. A refusal's reasons are the caller's, who may show some at their fields. */
export function noticeOf(sending: Sending, words: Words, reasons = reasonsOf(sending)): Notice {
  const { state, saved, overdue, entry } = sending;
  const links = linksOf(sending, words);
  const storage = saved === undefined ? [] : [saved ? words.saved : words.unsaved];
  const offer = overdue || saved === false ? links : [];
  const again = () => sending.retry();

  switch (state) {
    case "sending":
      return { tone: "calm", lines: [words.sending, ...storage], links: offer };
    case "retrying":
      return { tone: "warning", lines: [words.retrying, ...storage], links: offer };
    case "paused":
      return { tone: "warning", lines: [words.paused, ...storage], buttons: [[words.retry, again]], links };
    case "held":
      return { tone: "warning", lines: [words.held], buttons: [[words.send, again]], links };
    case "received": {
      const lines = [words.received, words.noBooking.replace("#", referenceOf(entry.key))];
      return { tone: "good", lines: entry.fields._files ? [...lines, words.files] : lines };
    }
    case "refused":
      if (refusalOf(sending)?.code === "key_reused") return { tone: "warning", lines: [words.reused] };
      return { tone: "bad", lines: [words.refused, ...reasons], links };
    case "discarded":
      return { tone: "calm", lines: [words.discarded] };
  }
}

function reasonsOf(sending: Sending): string[] {
  return Object.values(refusalOf(sending)?.errors ?? {}).flat();
}

/** The email has the message and its reference filled in, so the hotel can match it with a late arrival. */
function linksOf({ entry }: Sending, words: Words): Action[] {
  const { mailto, phone, tel, whatsapp }: Partial<Contact> = remembered(entry)?.contact ?? {};
  const subject = `${words.enquiry} ${referenceOf(entry.key)}`;
  const query = new URLSearchParams({ subject, body: `${entry.text}\n\n${subject}`.replace(/\r?\n/g, "\r\n") });
  const links = [
    [words.email, mailto && `${mailto}?${`${query}`.replace(/\+/g, "%20")}`],
    [phone, tel],
    ["WhatsApp", whatsapp],
  ];
  return links.filter((link): link is [string, string] => link.every(Boolean));
}
