import { post } from "../../widget/outbox/post";
import { isOurs } from "../shared/ours";
import { fieldsOf } from "./form";

const typingPauseMs = 400;

/** Shows what the hotel already has from this guest. With no signal there is no hint, and saving is unaffected. */
export function hintWhileTyping(form: HTMLFormElement, place: HTMLElement): void {
  let asked = "{}";
  let flight: AbortController | undefined;
  let pause: ReturnType<typeof setTimeout> | undefined;

  const ask = async (clues: object, signal: AbortSignal) => {
    const hint = await post(`${form.action}/hint`, clues, signal)
      .then((response) => (isOurs(response) ? response.text() : ""))
      .catch(() => "");
    if (!signal.aborted) place.innerHTML = hint;
  };

  form.addEventListener("input", () => {
    const { name, email, phone, arrival, departure } = fieldsOf(form);
    const clues = { name, email, phone, arrival, departure };
    if (JSON.stringify(clues) === asked) return;
    asked = JSON.stringify(clues);
    clearTimeout(pause);
    flight?.abort();
    flight = new AbortController();
    if (email || phone || (name && (arrival || departure)))
      pause = setTimeout(ask, typingPauseMs, clues, flight.signal);
    else place.replaceChildren();
  });
}
