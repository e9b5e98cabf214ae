import puppeteer from "puppeteer-core";
import { expect } from "./support";
import { test } from "./support/guest";
import { installedBrowser } from "./support/installed";

test("in Firefox, an enquiry outlasts a lost answer, a reload and an outage", async ({
  gateway,
  contactPage,
  site,
  hotel,
  stored,
}) => {
  const executablePath = installedBrowser("firefox");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  try {
    const page = await browser.newPage();
    const textOf = (host: string) => () =>
      page.evaluate((host) => document.querySelector(host)?.shadowRoot?.textContent ?? "", host);

    gateway.fault = "lose-answer";
    await page.goto(contactPage);
    await expect.poll(textOf("hotelierkit-form")).toContain("Send enquiry");
    for (const [name, value] of Object.entries({ name: "Zoë", email: "zoe@guest.example", message: "From Firefox" })) {
      await page.type(`hotelierkit-form >>> [name=${name}]`, value);
    }
    await page.click("hotelierkit-form >>> [type=submit]");
    await expect.poll(textOf("hotelierkit-form")).toMatch(/not confirmed yet.*It is saved on this device/);

    gateway.stop();
    await page.goto(contactPage);
    await expect.poll(textOf("hotelierkit-form")).toContain("not confirmed yet");
    const message = await page.$eval("hotelierkit-form >>> textarea", (box) => (box as HTMLTextAreaElement).value);
    expect(message).toBe("From Firefox");

    gateway.fault = "pass";
    await gateway.start();
    await page.goto(site.page("/rooms", `<script src="${gateway.url}/widget/v1-resume.js" async></script>`));
    await expect.poll(textOf("hotelierkit-resume")).toContain("your enquiry has been received");
    expect(await stored()).toEqual(["From Firefox"]);

    // Firefox restores the state of a page's own controls on a reload, and must not restore our lock.
    const action = `${gateway.url}/api/hotels/${hotel.slug}/enquiries`;
    const own = `<form action="${action}" data-hotelierkit><input type="checkbox" name="cot"><button>Send</button></form>`;
    gateway.fault = "hang";
    await page.goto(site.page("/own", `${own}<script src="${gateway.url}/widget/v1.js"></script>`));
    await page.click("button");
    await page.waitForSelector("input:disabled");
    gateway.fault = "pass";
    await page.reload();
    await page.waitForSelector("[data-hotelierkit-state=editing] input:enabled");
  } finally {
    await browser.close();
  }
});

test("in Firefox with cookies blocked, the form shows and sends from memory", async ({
  gateway,
  contactPage,
  stored,
}) => {
  const executablePath = installedBrowser("firefox");
  const extraPrefsFirefox = { "network.cookie.cookieBehavior": 2 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox, timeout: 120_000 });
  try {
    const page = await browser.newPage();
    const text = () => page.evaluate(() => document.querySelector("hotelierkit-form")?.shadowRoot?.textContent ?? "");
    gateway.fault = "reset";
    await page.goto(contactPage);
    await expect.poll(text).toContain("Send enquiry");
    for (const [name, value] of Object.entries({ name: "Zoë", email: "zoe@guest.example", message: "No cookies" })) {
      await page.type(`hotelierkit-form >>> [name=${name}]`, value);
    }
    await page.click("hotelierkit-form >>> [type=submit]");
    await expect.poll(text).toContain("Please leave this page open.");

    gateway.fault = "pass";
    await expect.poll(text).toContain("your enquiry has been received");
    expect(await stored()).toEqual(["No cookies"]);
  } finally {
    await browser.close();
  }
});
