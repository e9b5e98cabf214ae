import { expect, signIn, test } from "./support";

test("a captive portal's page is never shown as word of new enquiries", async ({ page, server, hotel, owner }) => {
  await signIn(page, owner);
  await page.goto(`/hotels/${hotel.slug}/enquiries`);
  const region = page.locator("[data-arrived]");
  const shown = await region.evaluateHandle((element) => {
    const texts: string[] = [];
    new MutationObserver(() => texts.push(element.innerHTML)).observe(element, { childList: true });
    return texts;
  });
  const comeBack = () => page.evaluate(() => dispatchEvent(new Event("online")));

  await page.route(/since=/, (route) => route.fulfill({ body: "Join our Wi-Fi" }), { times: 1 });
  await Promise.all([page.waitForEvent("response", (response) => response.url().includes("since=")), comeBack()]);
  await server.enquire(hotel);
  await expect.poll(() => comeBack().then(() => page.title())).toMatch(/^\(1\)/);
  expect((await shown.jsonValue()).join()).not.toContain("Wi-Fi");
});
