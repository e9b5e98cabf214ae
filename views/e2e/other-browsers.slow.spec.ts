// Outages, reloads and leaving, in Firefox and WebKit.
import { expect } from "./support";
import { test as base, keptForm, snippet } from "./support/guest";
import { inOtherBrowsers, launchFirefox } from "./support/other-browsers";
import { Tab } from "./support/tab";
import { withTLS } from "./support/tls";

const thanks = "your enquiry has been received";
const stay = "Please leave this page open.";

interface Fixtures {
  /** The gateway's https address. WebKit keeps a script through a reload only if it came that way. */
  secureGateway: string;
  /** The hotel has this enquiry and no other, and was emailed once. */
  expectOnce: (message: string) => Promise<void>;
}

const test = base.extend<Fixtures>({
  secureGateway: ({ gateway }, use) => withTLS(gateway.url, use),
  expectOnce: ({ server, hotel, mail }, use) =>
    use(async (message) => {
      const alerted = { name: "Zoë", message, hotel_alerted_at: expect.any(String) };
      await expect.poll(() => server.enquiries(hotel), { intervals: [250] }).toMatchObject([alerted]);
      expect(mail.to(hotel.alertEmail).map(({ text }) => text)).toEqual([expect.stringContaining(message)]);
    }),
});

/** Runs in the page. It keeps a transaction going, for which every other must wait. */
function occupyStorage(): void {
  const opening = indexedDB.open("hotelierkit");
  opening.onsuccess = () => {
    const entries = opening.result.transaction("entries", "readwrite").objectStore("entries");
    const goOn = () => entries.count().addEventListener("success", goOn);
    goOn();
  };
}

inOtherBrowsers((open, browser) => {
  // WebKit may clear a site's storage, so there the widget never says "saved".
  const unconfirmed = RegExp(`not confirmed yet.*${browser === "WebKit" ? stay : "It is saved on this device"}`);

  test("an enquiry goes by itself when an outage ends", async ({ gateway, contactPage, stored, expectOnce }) => {
    const tab = await open(contactPage);
    await tab.write("In the outage");
    gateway.stop();
    await tab.page.click(tab.control("[type=submit]"));
    await tab.expectStatus(unconfirmed);
    expect(await stored()).toEqual([]);

    await gateway.start();
    await tab.expectStatus(thanks);
    await expectOnce("In the outage");
  });

  test("an answer lost after the commit makes no second enquiry", async ({
    gateway,
    contactPage,
    stored,
    expectOnce,
  }) => {
    gateway.fault = "lose-answer";
    const tab = await open(contactPage);
    await tab.send("Heard once");
    await tab.expectStatus(unconfirmed);
    await expect.poll(stored).toEqual(["Heard once"]);

    gateway.fault = "pass";
    await tab.comeOnline();
    await tab.expectStatus(thanks);
    await expectOnce("Heard once");
  });

  test("after a reload in an outage the message is shown, and another page sends it", async ({
    gateway,
    secureGateway: api,
    site,
    hotel,
    expectOnce,
  }) => {
    const tab = await open(site.page("/contact", snippet(api, hotel.slug)));
    await tab.write("Still here");
    gateway.stop();
    await tab.page.click(tab.control("[type=submit]"));
    await tab.expectStatus(unconfirmed);

    await tab.page.reload();
    await tab.expectStatus(unconfirmed);
    await tab.expect(tab.control("[name=message]"), "value").toBe("Still here");

    await tab.page.goto(site.page("/elsewhere", ""));
    await gateway.mend();
    await tab.page.goto(site.page("/rooms", `<script src="${api}/widget/v1-resume.js" async></script>`));
    await tab.expect("hotelierkit-resume >>> [role=status]", "textContent").toMatch(thanks);
    await expectOnce("Still here");
  });

  test("a hotel's own form is refilled after a reload, and unlocked by the receipt", async ({
    gateway,
    site,
    hotel,
    expectOnce,
  }) => {
    const controls = `<input name="name"><input name="email"><textarea name="message"></textarea>
      <input type="checkbox" name="cot">`;
    gateway.fault = "reset";
    const tab = await open(site.page("/own", keptForm(gateway.url, hotel.slug, controls)), "own form");
    await tab.page.click("[name=cot]");
    await tab.send("With a cot");
    await tab.expectStatus(unconfirmed);
    await tab.expect("[name=cot]", "disabled").toBe(true);

    await tab.page.reload();
    await tab.expectStatus(unconfirmed);
    await tab.expect("[name=message]", "value").toBe("With a cot");
    await tab.expect("[name=cot]", "checked").toBe(true);

    gateway.fault = "pass";
    await tab.comeOnline();
    await tab.expectStatus(thanks);
    // Firefox restores the state of a page's own controls on a reload, and must not restore our lock.
    await tab.expect("[name=cot]", "disabled").toBe(false);
    await expectOnce("With a cot");
  });

  for (const how of ["closed", "left"]) {
    test(`it arrives when the page is ${how} right after Send on a slow link`, async ({
      gateway,
      contactPage,
      site,
      expectOnce,
    }) => {
      const tab = await open(contactPage);
      let arrive = (_?: unknown) => {};
      gateway.fault = { until: new Promise((resolve) => (arrive = resolve)) };
      await tab.send("Goodbye");
      await expect.poll(() => gateway.posts).toHaveLength(1);
      await (how === "closed" ? tab.close() : tab.page.goto(site.page("/elsewhere", "")));
      arrive();
      await expectOnce("Goodbye");
    });
  }

  test("a guest who leaves after Send and comes Back gets her receipt", async ({
    gateway,
    contactPage,
    site,
    expectOnce,
  }) => {
    const tab = await open(contactPage);
    gateway.fault = "hang";
    await tab.write("Back again");
    // No timeout may come to the rescue.
    await tab.stopTimers();
    await tab.page.click(tab.control("[type=submit]"));
    await expect.poll(() => gateway.posts).toHaveLength(1);
    await tab.page.goto(site.page("/elsewhere", ""));

    gateway.fault = "pass";
    await tab.page.evaluate("history.back()");
    await tab.expectStatus(thanks);
    await expectOnce("Back again");
  });

  test("it arrives when the page is left before saving has finished", async ({ contactPage, site, expectOnce }) => {
    const tab = await open(contactPage);
    await tab.write("In a hurry");
    await tab.stopTimers();
    await tab.page.evaluate(`void (${occupyStorage})()`);
    await tab.page.click(tab.control("[type=submit]"));
    await tab.expectStatus("Sending");
    await tab.page.goto(site.page("/elsewhere", ""));
    await expectOnce("In a hurry");
  });
});

test("in Firefox with cookies blocked, the form shows and sends from memory", async ({
  gateway,
  contactPage,
  stored,
}) => {
  const browser = await launchFirefox({ "network.cookie.cookieBehavior": 2 });
  try {
    const tab = new Tab(await browser.newPage());
    gateway.fault = "reset";
    await tab.page.goto(contactPage);
    await tab.send("No cookies");
    await tab.expectStatus(stay);

    gateway.fault = "pass";
    await tab.expectStatus(thanks);
    expect(await stored()).toEqual(["No cookies"]);
  } finally {
    await browser.close();
  }
});
