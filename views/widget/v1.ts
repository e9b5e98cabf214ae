import { showInBar } from "./bar";
import { FormElement } from "./element";
import { outbox } from "./enquiry";
import { watchKeptForms } from "./kept";
import { followPage, onParsed } from "./page";
import { send } from "./send";

// A page may load the script twice, say from its theme and from v1-resume.js. The first copy does the work.
if (!window.HotelierKit?.send) {
  // Hosted pages of all hotels share an origin, and so an outbox. Each resumes only its own hotel's entries.
  const only = document.currentScript?.dataset.hotel;

  window.HotelierKit = { send };
  FormElement.define();
  watchKeptForms();
  followPage(outbox);
  onParsed(async () => {
    for (const delivery of await outbox.resume(({ hotel }) => !only || hotel === only)) showInBar(delivery);
  });
}
