// "Keep my form": <form data-hotelierkit> gives a hotel's own form the outbox.
import { island } from "./dom";
import type { Values } from "./enquiry";
import { type Address, addressOf, fetchDefinition, remembered } from "./hotel";
import { onParsed } from "./page";
import { Panel } from "./panel";
import panelStyles from "./panel.css";
import { Sender } from "./sender";
import { languageAt, wordsIn } from "./words";

const selector = "form[data-hotelierkit]";
const senders = new WeakMap<HTMLFormElement, Sender>();

/** Takes on the marked forms that the page has now, and later ones as soon as a guest turns to them. */
export function watchKeptForms(): void {
  const formOf = (event: Event) => (event.target as Element).closest?.<HTMLFormElement>(selector);

  onParsed(() => document.querySelectorAll<HTMLFormElement>(selector).forEach(senderOf));
  addEventListener("focusin", (event) => {
    const form = formOf(event);
    if (form) senderOf(form);
  });
  // The window hears of a submit last: after the browser's validation and after the site's own.
  addEventListener("submit", (event) => {
    const form = formOf(event);
    const address = form && addressIn(event.submitter?.getAttribute("formaction") ?? form.getAttribute("action"));
    if (!address || event.defaultPrevented) return;
    event.preventDefault();
    const language = languageAt(form);
    senderOf(form).send(address, language && { language: [language] }, event.submitter);
  });
}

function addressIn(action: string | null): Address | undefined {
  const link = Object.assign(document.createElement("a"), { href: action ?? "" });
  const [, api, hotel] = link.href.match(/^(.*?)\/+api\/hotels\/([^/]+)\/enquiries\/?(\?|#|$)/) ?? [];
  return hotel ? addressOf(api, hotel) : undefined;
}

function senderOf(form: HTMLFormElement): Sender {
  const sender = senders.get(form) ?? adopt(form);
  senders.set(form, sender);
  return sender;
}

function adopt(form: HTMLFormElement): Sender {
  const address = addressIn(form.getAttribute("action"));
  const words = () => wordsIn(languageAt(form) ?? (address && remembered(address)?.lang));
  const panel = new Panel();
  const sender = new Sender(form, { host: form, stateAttribute: "data-hotelierkit-state", panel, words, onReceived });
  form.append(island("hotelierkit-status", `:host{display:contents}${panelStyles}`, panel.element));

  const explain = (hint: string) => panel.show(words(), { tone: "calm", lines: [], hint: `HotelierKit: ${hint}` });
  if (!address) {
    explain("The form's action must end in /api/hotels/SLUG/enquiries.");
  } else {
    // The definition has the hotel's contact details, which must be at hand before an outage.
    fetchDefinition(address, languageAt(form)).then((answer) => {
      if (answer === "unknown") explain(`${address.api} has no hotel "${address.hotel}". Check the form's action.`);
    });
  }
  return sender;
}

/** Goes on to the site's own thank-you page, unless the guest has yet to read that files were left out. */
function onReceived({ _next, _files }: Values): void {
  const next = Object.assign(document.createElement("a"), { href: _next?.[0] ?? "" });
  if (_next && !_files && /^http/.test(next.protocol) && next.origin === location.origin) location.assign(next.href);
}
