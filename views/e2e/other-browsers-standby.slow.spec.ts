// The standby's stories, in Firefox and WebKit.
import { expect } from "./support";
import { inOtherBrowsers } from "./support/other-browsers";
import { keptWords, test } from "./support/standby";

inOtherBrowsers((open, browser) => {
  test("what the standby keeps arrives once, though the page is closed", async ({ pair, contactPage, stored }) => {
    const tab = await open(contactPage);
    await tab.write("In the outage");
    pair.startOutage();
    await tab.page.click(tab.control("[type=submit]"));
    await tab.expectStatus(keptWords);
    await tab.close();
    expect(await pair.held()).toBe(1);
    expect(await stored()).toEqual([]);

    await pair.endOutage();
    await expect.poll(() => pair.held()).toBe(0);
    expect(await stored()).toEqual(["In the outage"]);
    expect(pair.front.posts, "no page was left to send it").toEqual([]);

    const next = await open(contactPage);
    await next.expectStatus("your enquiry has been received");
    expect(await stored()).toEqual(["In the outage"]);
  });

  // Firefox often drops a request that a closing tab begins.
  for (const how of browser === "Firefox" ? ["left"] : ["closed", "left"]) {
    test(`a page that is ${how} while its post hangs turns to the standby`, async ({
      pair,
      contactPage,
      site,
      stored,
    }) => {
      const tab = await open(contactPage);
      pair.front.fault = "hang";
      await tab.write("Gone at once");
      // Only the leaving can send it to the standby, however slow this machine is.
      await tab.stopTimers();
      await tab.page.click(tab.control("[type=submit]"));
      await expect.poll(() => pair.front.posts).toHaveLength(1);
      expect(pair.back.posts).toEqual([]);
      await (how === "closed" ? tab.close() : tab.page.goto(site.page("/elsewhere", "")));
      await expect.poll(stored).toEqual(["Gone at once"]);
    });
  }
});
