import { expect } from "@playwright/test";

/** What the stories need of a tab, in a browser that Playwright does not drive. A Puppeteer page has it all. */
export interface Page {
  goto(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  close(how: { runBeforeUnload: true }): Promise<void>;
  /** Runs an expression in the page, and returns its value. */
  evaluate(expression: string): Promise<unknown>;
  /** In a selector, ` >>> ` leads into a shadow root. */
  type(selector: string, text: string): Promise<void>;
  click(selector: string): Promise<void>;
}

export interface Browser {
  newPage(): Promise<Page>;
  /** Ends every process that was started for it. */
  close(): Promise<void>;
}

/** An expression for the element that a selector finds, if there is one. */
export function find(selector: string): string {
  const steps = selector.split(" >>> ").map((step) => `querySelector(${JSON.stringify(step)})`);
  return `document.${steps.join("?.shadowRoot?.")}`;
}

/** A guest's tab in such a browser. Its clock is the real one. */
export class Tab {
  readonly page: Page;
  /** What comes before the selector of one of the form's controls. */
  readonly #form: string;
  readonly #status: string;
  #closing: Promise<void> | undefined;

  constructor(page: Page, form: "widget" | "own form" = "widget") {
    this.page = page;
    this.#form = form === "widget" ? "hotelierkit-form >>>" : "form";
    this.#status = `${form === "widget" ? "hotelierkit-form" : "hotelierkit-status"} >>> [role=status]`;
  }

  /** The selector of one of the form's controls. */
  control(selector: string): string {
    return `${this.#form} ${selector}`;
  }

  /** Polls a property of an element, for longer than the widget's first three waits. */
  expect(selector: string, property: string) {
    // A page that is just being replaced cannot be read, which is no failure yet.
    const read = () => this.page.evaluate(`${find(selector)}?.${property} ?? ""`).catch(String);
    return expect.poll(read, { message: `${property} of ${selector}`, intervals: [100], timeout: 90_000 });
  }

  expectStatus(words: string | RegExp): Promise<void> {
    return this.expect(this.#status, "textContent").toMatch(words);
  }

  async write(message: string): Promise<void> {
    await this.expect(this.control("[name=message]"), "readOnly").toBe(false);
    for (const [name, value] of Object.entries({ name: "Zoë", email: "zoe@guest.example", message })) {
      await this.page.type(this.control(`[name=${name}]`), value);
    }
  }

  async send(message: string): Promise<void> {
    await this.write(message);
    await this.page.click(this.control("[type=submit]"));
  }

  /** Says that the network is back, which spares a test the widget's wait. */
  async comeOnline(): Promise<void> {
    await this.page.evaluate('dispatchEvent(new Event("online"))');
  }

  /** From now on, a timer that the page sets for a later time never fires. */
  async stopTimers(): Promise<void> {
    await this.page.evaluate("void ((set) => (window.setTimeout = (act, wait) => (wait ? 0 : set(act))))(setTimeout)");
  }

  /** Closes it as a guest would. Without the option, Firefox would tell the page nothing. */
  close(): Promise<void> {
    this.#closing ??= this.page.close({ runBeforeUnload: true });
    return this.#closing;
  }
}
