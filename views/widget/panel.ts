import { h } from "./dom";
import type { Action, Notice } from "./notice";
import type { Words } from "./words";

/** The status region and what can be done about it. It is in the page before it speaks, as screen readers need. */
export class Panel {
  readonly #status = h("div", { role: "status", part: "status", tabindex: "-1" });
  readonly #actions = h("div");
  readonly element = h("div", { class: "panel", part: "panel" }, this.#status, this.#actions);
  #said = "";
  #offered = "";

  /** Shows a notice, or none. What has not changed is left alone, so it keeps the focus and is not read out again. */
  show(words: Words, notice?: Notice): void {
    const { tone = "", lines = [], buttons = [], links = [], hint } = notice ?? {};
    Object.assign(this.element, { lang: words.lang, dir: words.lang === "ar" ? "rtl" : "ltr" });
    this.element.dataset.tone = tone;

    const spoken = links.length ? [...lines, words.contact] : lines;
    const said = JSON.stringify(spoken);
    if (said !== this.#said) this.#status.replaceChildren(...spoken.map((line) => h("p", {}, `${line} `)));
    this.#said = said;

    const offered = JSON.stringify([buttons, links, hint]);
    if (offered === this.#offered) return;
    this.#offered = offered;
    if (this.#actions.matches(":focus-within")) this.focus();
    this.#actions.replaceChildren(
      ...[links, buttons].filter((actions) => actions.length).map(row),
      ...(hint ? [h("p", { class: "hint", lang: "en", dir: "ltr" }, hint)] : []),
    );
  }

  focus(): void {
    this.#status.focus();
  }
}

function row(actions: Action[]): HTMLElement {
  const controls = actions.map(([label, effect]) =>
    typeof effect === "string"
      ? // A link opens apart, because leaving the page would stop the sending.
        h("a", { part: "action", href: effect, target: "_blank", rel: "noreferrer", dir: "auto" }, label)
      : Object.assign(h("button", { part: "action", type: "button" }, label), { onclick: effect }),
  );
  return h("div", { class: "row" }, ...controls);
}
