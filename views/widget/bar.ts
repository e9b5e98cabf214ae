// The resume bar speaks for the enquiries that no form in the page is showing.
import barStyles from "./bar.css";
import { h, island } from "./dom";
import type { Sending } from "./enquiry";
import { fetchDefinition, remembered } from "./hotel";
import { type Action, noticeOf } from "./notice";
import { referenceOf } from "./outbox/entry";
import { Panel } from "./panel";
import panelStyles from "./panel.css";
import { languageAt, wordsIn } from "./words";

const list = h("section");
const bar = island("hotelierkit-resume", panelStyles + barStyles, list);

/** For each enquiry in the bar, the function that takes it out. */
const cards = new Map<Sending, () => void>();

/** Puts an enquiry in the bar, and reports whether it is new there. */
export function showInBar(sending: Sending): boolean {
  const isNew = !cards.has(sending);
  if (isNew) cards.set(sending, addCard(sending));
  // A single-page app may have replaced the whole body since the last time.
  if (!bar.isConnected) document.body.append(bar);
  return isNew;
}

/** Takes an enquiry out of the bar, and reports whether it was there. Its sending carries on. */
export function dropFromBar(sending: Sending): boolean {
  cards.get(sending)?.();
  const wasThere = cards.delete(sending);
  if (!cards.size) bar.remove();
  return wasThere;
}

function addCard(sending: Sending): () => void {
  const { entry } = sending;
  const known = remembered(entry);
  const words = wordsIn(languageAt(document.body) ?? known?.lang);
  const title = [words.enquiry, referenceOf(entry.key), known?.contact.name].filter(Boolean).join(" · ");
  const box = h("textarea", { readonly: "", rows: "3", dir: "auto", part: "text" }, entry.text);
  const panel = new Panel();
  const card = h("article", { lang: words.lang, dir: "auto" }, h("label", {}, title, box), panel.element);
  if (!known) fetchDefinition(entry, words.lang);

  const copy = () => {
    box.select();
    document.execCommand("copy"); // navigator.clipboard is missing on plain-http pages.
  };
  // A card that was closed while pending comes back with the outcome.
  const close = () => (sending.pending ? card.remove() : dropFromBar(sending));

  const unwatch = sending.watch(({ state, pending }) => {
    if (state === "discarded") return dropFromBar(sending);
    const notice = noticeOf(sending, words);
    const buttons: Action[] = notice.buttons ?? [];
    if (state !== "received") buttons.push([words.copy, copy]);
    if (pending) buttons.push([words.discard, () => sending.discard()]);
    panel.show(words, { ...notice, buttons: [...buttons, [words.close, close]] });
    if (!pending && !card.parentNode) list.append(card);
  });

  list.setAttribute("aria-label", words.enquiry);
  list.setAttribute("part", "bar");
  list.append(card);
  return () => {
    unwatch();
    card.remove();
  };
}
