import type { Page } from "@playwright/test";
import { test as base, expect, expectAccessible, expectToFit, Server, signIn } from "./support";

const password = "a room with a view";

const test = base.extend<object, { demo: Server }>({
  demo: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const demo = new Server("--demo");
      await demo.start();
      await use(demo);
      await demo.remove();
    },
    { scope: "worker" },
  ],
  baseURL: ({ demo }, use) => use(demo.url),
});

/** Follows links from the given pages, opens one page of each kind, and returns the kinds. */
async function tour(page: Page, within: RegExp, ...starts: string[]): Promise<string[]> {
  const kindOf = (path: string) => path.replace(/\?.*/, "").replace(/[0-9a-f-]{36}/g, ":id");
  const toOpen = new Map(starts.map((path) => [kindOf(path), path]));
  for (const path of toOpen.values()) {
    await test.step(path, async () => {
      await page.setViewportSize({ width: 360, height: 740 });
      await page.emulateMedia({ colorScheme: "light" });
      expect((await page.goto(path))?.status()).toBe(200);
      await expectAccessible(page);
      await expectToFit(page);
      expect(await page.locator("body").innerText(), "a missing message").not.toMatch(
        /<no value>|(^|\s)(event|audit|status|source|editor|form|enquiry|inbox)\.[a-z]+[_.][a-z]/,
      );

      await page.setViewportSize({ width: 1280, height: 800 });
      await page.emulateMedia({ colorScheme: "dark" });
      await expectAccessible(page);
    });
    const links = page.locator("a[href^='/']:not([download])");
    for (const href of await links.evaluateAll((all) => all.map((link) => link.getAttribute("href") ?? ""))) {
      if (within.test(href) && !toOpen.has(kindOf(href))) toOpen.set(kindOf(href), href);
    }
  }
  return [...toOpen.keys()];
}

test("a newcomer watches a message survive an outage, and resends the missed alert", async ({ page, demo }) => {
  expect(demo.log).toContain(`${demo.url}/demo`);
  await page.goto("/demo");
  await page.getByRole("button", { name: "Start an outage" }).click();
  await page.getByLabel("Name").fill("Nora Newcomer");
  await page.getByLabel("Email").fill("nora@guest.example");
  await page.getByLabel("Message").fill("Will this get through?");
  await page.getByRole("button", { name: "Send enquiry" }).click();
  await expect(page.locator("hotelierkit-form")).toHaveAttribute("state", "retrying");
  expect(await demo.sql("SELECT FROM enquiries WHERE name = 'Nora Newcomer'")).toHaveLength(0);

  await page.getByRole("button", { name: "End the outage" }).click();
  await expect(page.getByText("your enquiry has been received")).toBeVisible();
  const lettersAbout = async (guest: string) => {
    await page.goto("/demo/mail");
    return page.getByRole("link", { name: guest }).count();
  };
  await expect.poll(() => lettersAbout("Nora Newcomer")).toBe(1);
  await page.getByRole("link", { name: "Nora Newcomer" }).click();
  await expect(page.getByText("Will this get through?").last()).toBeVisible();

  await signIn(page, { email: "owner@lagoon.example", password });
  await page.goto("/hotels/lagoon/enquiries");
  await page.getByRole("link", { name: "Alert missed" }).click();
  await page.getByRole("button", { name: "Resend" }).click();
  await expect.poll(() => lettersAbout("Tom Whitfield")).toBe(1);
});

test("every page of an owner's is accessible and fits, on a phone and in the dark", async ({ page }) => {
  test.slow();
  await signIn(page, { email: "owner@lagoon.example", password });
  const seen = await tour(page, /^\/(hotels\/lagoon\/|account$)/, "/hotels/lagoon/enquiries", "/demo", "/demo/mail");
  expect(seen).toEqual(
    expect.arrayContaining(["enquiries/:id", "figures", "settings/audit"].map((end) => `/hotels/lagoon/${end}`)),
  );
});

test("so is every page of the staff console", async ({ page }) => {
  test.slow();
  await signIn(page, { email: "staff@hotelierkit.example", password });
  const seen = await tour(page, /^\/staff\/(?!.*(template|export|almblick))/, "/staff", "/staff/search?q=isik");
  expect(seen).toEqual(expect.arrayContaining(["/staff/health", "/staff/import"]));
});
