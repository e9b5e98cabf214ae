// Firefox and WebKit, for the stories that are written once and run in both.
import { test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { installedBrowser } from "./installed";
import { type Browser, Tab } from "./tab";
import { WebKit } from "./webkit";

export function launchFirefox(extraPrefsFirefox?: Record<string, unknown>): Promise<Browser> {
  const executablePath = installedBrowser("firefox");
  return puppeteer.launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox,
    acceptInsecureCerts: true,
    timeout: 120_000,
  });
}

const launchers = { Firefox: () => launchFirefox(), WebKit: () => WebKit.launch() };

/** Opens a page in a new tab, which is closed after the test. */
type Open = (url: string, form?: "own form") => Promise<Tab>;

/** Declares the stories for each browser, which they share. Each test's site is a new origin, with empty storage. */
export function inOtherBrowsers(stories: (open: Open, name: keyof typeof launchers) => void): void {
  for (const name of ["Firefox", "WebKit"] as const) {
    test.describe(`in ${name}`, () => {
      test.describe.configure({ mode: "default" });
      let browser: Browser;
      const tabs: Tab[] = [];

      test.beforeAll(async () => {
        browser = await launchers[name]();
      });
      test.afterEach(async () => {
        for (const tab of tabs.splice(0)) await tab.close();
      });
      test.afterAll(() => browser?.close());

      stories(async (url, form) => {
        const tab = new Tab(await browser.newPage(), form);
        tabs.push(tab);
        await tab.page.goto(url);
        return tab;
      }, name);
    });
  }
}
