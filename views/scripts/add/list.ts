import { h } from "../../widget/dom";
import type { Refusal } from "../../widget/outbox/answer";
import { addPage } from "./copies";
import type { DeskDelivery } from "./entries";

/** How an entry stands, in the reader's words. */
interface Standing {
  state: "sending" | "received" | "waiting" | "refused";
  why?: string;
  action?: HTMLElement;
}

const tones = { sending: "neutral", received: "success", waiting: "warning", refused: "danger" };

/** The card that shows each entry, newest first, from Save until the next entry after its arrival. */
export class EntryList {
  readonly #section: HTMLElement;
  readonly #hotel: string;
  readonly #words: Record<string, string>;
  readonly #rows = new Map<string, HTMLElement>();

  constructor(section: HTMLElement, hotel: string) {
    this.#section = section;
    this.#hotel = hotel;
    this.#words = JSON.parse(section.dataset.words ?? "{}");
  }

  show(delivery: DeskDelivery, refusal: Refusal | undefined): void {
    const { key } = delivery.entry;
    const row = this.#rows.get(key) ?? this.#newRow(key);
    if (delivery.state === "discarded") {
      row.remove();
    } else {
      const standing = this.#standing(delivery, refusal);
      // A retry that changes nothing must not take the focus away, or be read out again.
      if (row.dataset.state !== standing.state || row.dataset.why !== (standing.why ?? "")) {
        Object.assign(row.dataset, { state: standing.state, why: standing.why ?? "" });
        row.replaceChildren(...this.#content(delivery, standing));
      }
    }
    this.#section.hidden = !this.#section.querySelector("li");
  }

  #newRow(key: string): HTMLElement {
    for (const arrived of this.#section.querySelectorAll("li[data-state=received]")) arrived.remove();
    const row = h("li", { class: "stack-tight" });
    this.#rows.set(key, row);
    this.#section.querySelector("ul")?.prepend(row);
    return row;
  }

  #standing(delivery: DeskDelivery, refusal: Refusal | undefined): Standing {
    const { answer, entry, saved, state } = delivery;
    if (answer?.outcome === "received") {
      const action = answer.id ? this.#link("open", `/hotels/${entry.hotel}/enquiries/${answer.id}`) : undefined;
      return { state: "received", action };
    }
    if (state === "sending") return { state };

    const status = answer?.outcome === "retry" ? answer.status : 0;
    const signIn = this.#link("sign_in", `/signin?next=${addPage(entry.hotel)}`);
    const waiting = (why: string, action: HTMLElement): Standing => ({
      state: "waiting",
      why: this.#words[saved === false ? "unsaved_why" : why],
      action,
    });
    if (status === 401) return waiting("signed_out_why", signIn);
    if (refusal?.code === "forbidden" || refusal?.code === "not_found") return waiting("no_access_why", signIn);
    if (refusal) {
      const why = Object.values(refusal.errors).flat().join(" ");
      return { state: "refused", why, action: this.#link("correct", `${addPage(entry.hotel)}#${entry.key}`) };
    }
    const retry = this.#button("retry", () => delivery.retry());
    return waiting("waiting_why", retry);
  }

  #content(delivery: DeskDelivery, { state, why, action }: Standing): Node[] {
    const { fields, hotel, hotelName } = delivery.entry;
    const details = [hotel !== this.#hotel && hotelName, fields.phone, fields.email].filter(Boolean).join(" · ");
    const badge = h("span", { class: `badge tone-${tones[state]}` }, this.#words[state]);
    const guest = h("div", {}, h("strong", {}, h("bdi", {}, fields.name)), h("div", { class: "muted small" }, details));
    if (!why) return [h("div", { class: "spread" }, guest, h("div", { class: "row" }, badge, action))];

    const discard = this.#button("discard", () => confirm(this.#words.discard_sure) && delivery.discard());
    discard.classList.add("button-quiet");
    return [
      h("div", { class: "spread" }, guest, badge),
      h("p", { class: "small" }, why),
      h("div", { class: "row" }, action, discard),
    ];
  }

  #link(word: string, href: string): HTMLElement {
    return h("a", { class: "button button-small", href }, this.#words[word]);
  }

  #button(word: string, act: () => void): HTMLElement {
    const button = h("button", { class: "button button-small", type: "button" }, this.#words[word]);
    button.addEventListener("click", act);
    return button;
  }
}
