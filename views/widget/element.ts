import { addStyles, h } from "./dom";
import type { Values } from "./enquiry";
import { controlsOf, fill, read } from "./fields";
import { type Address, addressOf, type Definition, fetchDefinition, remember, remembered } from "./hotel";
import { second, within } from "./outbox/schedule";
import { onReturn } from "./page";
import { Panel } from "./panel";
import panelStyles from "./panel.css";
import { Sender } from "./sender";
import { languageAt, wordsIn } from "./words";

const prefills = ["name", "email", "phone", "arrival", "departure", "adults", "children-ages", "rooms", "message"];

/** How long a guest waits for the present form before the remembered one will do. */
const patience = 2 * second;

const connected = new Set<FormElement>();

/** <hotelierkit-form>: a hotel's form. Until there is one to show, the element's own content shows. */
export class FormElement extends HTMLElement {
  static observedAttributes = ["hotel", "api", "lang", ...prefills];

  /** Registers the element. Its listeners are shared, so that none keeps a removed element alive. */
  static define(): void {
    customElements.define("hotelierkit-form", FormElement);
    onReturn(() => {
      for (const element of connected) element.#load();
    });
    document.addEventListener("securitypolicyviolation", (event) => {
      for (const element of connected) element.#onViolation(event);
    });
  }

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #content = h("div", {}, h("slot"));
  readonly #panel = new Panel();
  #sender: Sender | undefined;
  /** The address and language that were last asked for. Empty when that came to nothing. */
  #wanted = "";
  #touched = false;

  constructor() {
    super();
    addStyles(this.#root, `:host{display:block}:host([hidden]){display:none}${panelStyles}`);
    this.#root.append(this.#content, this.#panel.element);
    this.#panel.show(wordsIn());
    this.#content.addEventListener("input", () => {
      this.#touched = true;
    });
  }

  connectedCallback(): void {
    connected.add(this);
    this.#settle();
  }

  disconnectedCallback(): void {
    connected.delete(this);
    this.#settle();
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (!prefills.includes(name)) this.#settle();
    else if (now !== before && this.#sender && !this.#sender.busy) {
      fill(this.#sender.form, { [name.replace("-", "_")]: [now ?? ""] });
    }
  }

  /** Acts once the page's own script has finished, so that a move is no removal and two new attributes are one change. */
  #settle(): void {
    queueMicrotask(() => {
      this.#sender?.followForm();
      this.#load();
    });
  }

  #address(): Address {
    return addressOf(this.getAttribute("api"), this.getAttribute("hotel"));
  }

  async #load(): Promise<void> {
    const address = this.#address();
    const language = languageAt(this);
    const wanted = JSON.stringify([address, language]);
    if (!this.isConnected || wanted === this.#wanted) return;
    this.#wanted = wanted;
    if (!address.hotel) return this.#fail("The hotel attribute is missing.");

    const fetching = fetchDefinition(address, language);
    const first = (await within(patience, fetching)) ?? remembered(address) ?? (await fetching);
    if (wanted !== this.#wanted) return;
    if (!first)
      return this.#fail(`No answer from "${address.api}". Check the api attribute and the CSP's connect-src.`);
    if (first === "unknown")
      return this.#fail(`${address.api} has no hotel "${address.hotel}". Check the hotel attribute.`);
    this.#render(address, first);

    // A late answer replaces the remembered form, but never under a guest's hands.
    const late = await fetching;
    if (typeof late === "object" && late.html !== first.html && wanted === this.#wanted && !this.#inUse()) {
      this.#render(address, late);
    }
  }

  #inUse(): boolean {
    return this.#touched || !!this.#sender?.busy || !!this.#root.activeElement;
  }

  #render(address: Address, { html, css, lang }: Definition): void {
    const before = this.#sender?.busy ? undefined : this.#sender;
    addStyles(this.#root, css);
    this.#content.innerHTML = html;
    this.#retire();

    const words = () => wordsIn(lang);
    const form = this.#content.querySelector("form");
    if (!form) {
      this.setAttribute("state", "closed");
      this.#panel.show(words());
      return;
    }

    const sender = new Sender(form, { host: this, stateAttribute: "state", panel: this.#panel, words });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      sender.send(address);
    });
    fill(form, { ...this.#prefilled(form), ...(before && read(before.form)) });
    sender.key = before?.key;
    this.#sender = sender;
  }

  /** A standard field is prefilled by its own name, and one of the hotel's questions by answer-NAME. */
  #prefilled(form: HTMLFormElement): Values {
    const entries = controlsOf(form).flatMap(({ name, type }) => {
      const standard = name.replace("_", "-");
      const value = this.getAttribute(prefills.includes(standard) ? standard : `answer-${name}`);
      return value ? [[name, type === "checkbox" ? value.split("|") : [value]]] : [];
    });
    return Object.fromEntries(entries);
  }

  /** Lets go of a form that has been taken out. An enquiry on its way carries on in the resume bar. */
  #retire(): void {
    if (this.#sender) this.#sender.replaced = true;
    this.#sender?.followForm();
    this.#sender = undefined;
  }

  #fail(hint: string): void {
    const words = wordsIn(languageAt(this));
    this.#wanted = "";
    this.#content.replaceChildren(h("slot"));
    this.#retire();
    this.removeAttribute("state");
    this.#panel.show(words, { tone: "calm", lines: [words.unavailable], hint: `HotelierKit: ${hint}` });
  }

  /** A remembered form is for outages. Under a policy that forbids the connection, nothing typed could ever leave. */
  #onViolation({ blockedURI, effectiveDirective, disposition }: SecurityPolicyViolationEvent): void {
    const address = this.#address();
    const forbidden = disposition === "enforce" && effectiveDirective === "connect-src";
    if (!forbidden || !blockedURI.startsWith(address.api) || this.#inUse()) return;
    remember(address);
    this.#fail(`This page's Content-Security-Policy must allow connect-src ${address.api}`);
  }
}
