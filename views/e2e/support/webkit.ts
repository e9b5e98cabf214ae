// WebKitGTK, through its WebDriver, on a display of its own. Playwright drives only its own patched build of WebKit.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect } from "@playwright/test";
import { installed } from "./installed";
import { freePort } from "./listen";
import { type Browser, find, type Page } from "./tab";

/** The member that names an element in the WebDriver protocol. */
const elementKey = "element-6066-11e4-a52e-4f735466cecf";

/** Keeps GTK off the user's desktop, and from starting a message bus that would outlive the test. */
const noDesktop = {
  GDK_BACKEND: "x11",
  DBUS_SESSION_BUS_ADDRESS: "disabled:",
  NO_AT_BRIDGE: "1",
  GTK_A11Y: "none",
  GSETTINGS_BACKEND: "memory",
  // With no graphics card, compositing takes most of the processor time.
  WEBKIT_DISABLE_COMPOSITING_MODE: "1",
};

export class WebKit implements Browser {
  readonly #home = mkdtempSync(join(tmpdir(), "hk-webkit-"));
  readonly #processes: { child: ChildProcess; closed: Promise<unknown> }[] = [];
  #log = "";
  #url = "";
  /** The tab that stays blank, because closing the last one would end the session. */
  #firstTab = "";

  static async launch(): Promise<WebKit> {
    const browser = new WebKit();
    try {
      await browser.#start();
      return browser;
    } catch (cause) {
      await browser.close();
      throw new Error(`WebKit did not start: ${cause}\n${browser.#log}`);
    }
  }

  async newPage(): Promise<Page> {
    await this.#command("POST", "/window", { handle: this.#firstTab });
    // A tab would open in the background, and its page stay hidden.
    const { handle } = await this.#command<{ handle: string }>("POST", "/window/new", { type: "window" });
    const inTab = async <Value>(method: string, path: string, body?: object) => {
      await this.#command("POST", "/window", { handle });
      return this.#command<Value>(method, path, body);
    };
    const evaluate = <Value>(expression: string) =>
      inTab<Value>("POST", "/execute/sync", { script: `return ${expression}`, args: [] });
    const act = async (selector: string, action: string, body: object) => {
      const element = await evaluate<Record<string, string> | null>(find(selector));
      if (!element) throw new Error(`The page has no ${selector}`);
      await inTab("POST", `/element/${element[elementKey]}/${action}`, body);
    };
    return {
      goto: (url) => inTab("POST", "/url", { url }),
      reload: () => inTab("POST", "/refresh", {}),
      close: () => inTab("DELETE", "/window"),
      evaluate,
      type: (selector, text) => act(selector, "value", { text }),
      click: (selector) => act(selector, "click", {}),
    };
  }

  /** The browser ends with its display, even if it hangs. Its processes hold the driver's pipes until they are gone. */
  async close(): Promise<void> {
    for (const { child } of this.#processes) child.kill();
    await Promise.all(this.#processes.map(({ closed }) => closed));
    rmSync(this.#home, { recursive: true, force: true });
  }

  async #start(): Promise<void> {
    const driver = installed("WEBKIT_DRIVER", "WebKitWebDriver");
    const xvfb = this.#spawn(installed("XVFB", "Xvfb"), ["-displayfd", "1", "-nolisten", "tcp"]);
    const { value: display } = await createInterface(xvfb.stdout)[Symbol.asyncIterator]().next();
    if (!display) throw new Error("Xvfb gave no display");

    const port = await freePort();
    this.#spawn(driver, [`--port=${port}`], { ...noDesktop, DISPLAY: `:${display}` });
    this.#url = `http://127.0.0.1:${port}`;
    await expect(() => this.#command("GET", "/status")).toPass({ intervals: [100], timeout: 60_000 });
    const capabilities = { alwaysMatch: { acceptInsecureCerts: true } };
    const { sessionId } = await this.#command<{ sessionId: string }>("POST", "/session", { capabilities });
    this.#url += `/session/${sessionId}`;
    this.#firstTab = await this.#command("GET", "/window");
  }

  #spawn(program: string, args: string[], env: Record<string, string> = {}) {
    const child = spawn(program, args, { env: { PATH: process.env.PATH, HOME: this.#home, ...env } });
    const note = (text: unknown) => {
      this.#log += text;
    };
    child.stderr.on("data", note);
    child.stdout.resume();
    this.#processes.push({ child, closed: once(child, "close").catch(note) });
    return child;
  }

  async #command<Value>(method: string, path: string, body?: object): Promise<Value> {
    const response = await fetch(this.#url + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit, at ${method} ${path}: ${value.error}: ${value.message}`);
    return value;
  }
}
