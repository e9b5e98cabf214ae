import { dropFromBar, showInBar } from "./bar";
import { publicState, refusalOf, type Sending, submit, type Values } from "./enquiry";
import { check, type Errors, mark, unmark } from "./errors";
import { type Control, lock, read, transcribe } from "./fields";
import type { Address } from "./hotel";
import { type Notice, noticeOf } from "./notice";
import { referenceOf } from "./outbox/entry";
import { brief, persistent } from "./outbox/schedule";
import type { Panel } from "./panel";
import type { Words } from "./words";

/** Where a form stands in the page. */
export interface Setting {
  /** The element that shows the state, and from which events start. */
  host: Element;
  stateAttribute: string;
  panel: Panel;
  words(): Words;
  /** Called after a receipt, once the form is empty again. */
  onReceived?(values: Values): void;
}

/** Joins a form to the outbox, and keeps the guest told. */
export class Sender {
  /** Kept through refusals and edits until a receipt, so that no edit can become a second enquiry unasked. */
  key: string | undefined;

  /** Set once another form has taken this one's place, and its panel with it. */
  replaced = false;

  readonly form: HTMLFormElement;
  readonly #setting: Setting;
  #sending: Sending | undefined;
  /** What the form held just after a receipt. The second click of a double click finds it so. */
  #emptied: string | undefined;

  constructor(form: HTMLFormElement, setting: Setting) {
    this.form = form;
    this.#setting = setting;
    this.#show("editing");
    form.addEventListener("input", ({ target }) => {
      unmark(form, (target as Control).name);
      if (this.#emptied) this.#show("editing");
      this.#emptied = undefined;
    });
  }

  get busy(): boolean {
    return !!this.#sending?.pending;
  }

  /** Sends what the form holds, with these further values. While that is under way, it only hurries it. */
  send(address: Address, extra: Values = {}, submitter?: HTMLElement | null): void {
    const { form } = this;
    if (this.#sending?.pending) {
      if (this.#sending.state !== "sending") this.#sending.retry();
      return;
    }
    if (this.#emptied === JSON.stringify(read(form))) return;
    this.#emptied = undefined;

    unmark(form);
    const values = read(form, submitter);
    if (this.#mark(check(form, values))) return;

    const draft = { ...address, fields: { ...extra, ...values }, text: transcribe(form, values) };
    this.#watch(submit(draft, this.#setting.host, this.key), extra);
  }

  /** Leaves the enquiry to the resume bar while the form is out of the page, and takes it back after. */
  followForm(): void {
    const sending = this.#sending;
    if (!sending?.pending) return;
    const { isConnected } = this.form;
    sending.schedule = isConnected ? persistent : brief;
    if (isConnected ? dropFromBar(sending) : showInBar(sending)) sending.start();
  }

  #watch(sending: Sending, extra: Values): void {
    this.#sending = sending;
    this.key = sending.entry.key;
    this.followForm();
    const unlock = lock(this.form);
    const removals = new MutationObserver(() => this.followForm());
    removals.observe(document, { childList: true, subtree: true });

    const unwatch = sending.watch(({ pending, state }) => {
      if (pending) return this.#show(publicState(sending), noticeOf(sending, this.#setting.words()));
      unwatch();
      unlock();
      removals.disconnect();
      if (state === "received") this.#received(sending);
      else this.#refused(sending, extra);
    });
    this.#reveal();
  }

  #received(sending: Sending): void {
    this.key = undefined;
    HTMLFormElement.prototype.reset.call(this.form); // A button named "reset" hides the form's own method.
    this.#emptied = JSON.stringify(read(this.form));
    this.#show("delivered", noticeOf(sending, this.#setting.words()));
    if (this.form.isConnected) this.#setting.onReceived?.(sending.entry.fields);
    this.#reveal();
  }

  #refused(sending: Sending, extra: Values): void {
    const { code, errors = {} } = refusalOf(sending) ?? {};
    if (code === "invalid" && this.#mark(errors, sending)) return;

    const words = this.#setting.words();
    const notice = noticeOf(sending, words);
    const { api, hotel, key } = sending.entry;
    const correct = () => {
      this.key = undefined;
      this.send({ api, hotel }, { ...extra, correction_of: [referenceOf(key)] });
    };
    if (code === "key_reused") notice.buttons = [[words.correct, correct]];
    this.#show(code === "closed" ? "closed" : "editing", notice);
    this.#reveal();
  }

  /** Shows the errors, and reports whether there were any. */
  #mark(errors: Errors, sending?: Sending): boolean {
    const count = Object.values(errors).flat().length;
    if (!count) return false;
    const words = this.#setting.words();
    const unplaced = mark(this.form, errors);
    const atFields: Notice = { tone: "bad", lines: [words.check, ...unplaced] };
    this.#show("editing", sending && unplaced.length === count ? noticeOf(sending, words) : atFields);
    return true;
  }

  /** Scrolls to the status, unless the guest has gone on to another part of the page. */
  #reveal(): void {
    if (this.#setting.host.matches(":focus-within")) this.#setting.panel.element.scrollIntoView({ block: "nearest" });
  }

  #show(state: string, notice?: Notice): void {
    if (this.replaced) return;
    const { host, stateAttribute, panel, words } = this.#setting;
    host.setAttribute(stateAttribute, state);
    panel.show(words(), notice);
  }
}
