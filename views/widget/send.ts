import { dropFromBar } from "./bar";
import { publicState, refusalOf, submit } from "./enquiry";
import { addressOf, fetchDefinition } from "./hotel";
import { noticeOf } from "./notice";
import { referenceOf } from "./outbox/entry";
import { languageAt, wordsIn } from "./words";

/** HotelierKit.send: the outbox for a site that draws its own form and status. See public.d.ts. */
export async function send({ api, hotel, fields, onState }: HotelierKit.Request): Promise<HotelierKit.Result> {
  const address = addressOf(api, hotel);
  if (!address.hotel) throw new TypeError("HotelierKit.send needs the hotel's slug.");
  const language = languageAt(document.documentElement);
  const words = wordsIn(language);

  // Plain copies: a framework's reactive proxies cannot be saved.
  const entries = Object.entries({ language, ...fields })
    .map(([name, value]): [string, string[]] => [name, [value ?? []].flat().map(String).filter(Boolean)])
    .filter(([, values]) => values.length);
  const lines = entries
    .filter(([name]) => !/^(_|language$)/.test(name))
    .map(([name, values]) => `${name}: ${values.join(", ")}`);
  const sending = submit({ ...address, fields: Object.fromEntries(entries), text: lines.join("\n") });
  const reference = referenceOf(sending.entry.key);
  dropFromBar(sending);
  fetchDefinition(address, language); // For the resume bar, which offers the hotel's contact details.

  return new Promise((resolve) => {
    const report = () => {
      const state = publicState(sending);
      const message = noticeOf(sending, words).lines.join(" ");
      const errors = refusalOf(sending)?.errors ?? (state === "refused" ? { form: [message] } : {});
      if (state === "delivered") resolve({ outcome: "received", reference, errors });
      else if (state === "refused" || state === "paused") resolve({ outcome: state, reference, errors });
      onState?.(state, { saved: !!sending.saved && sending.pending, reference, message });
    };
    sending.watch(report);
  });
}
