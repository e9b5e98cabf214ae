import { expect, expectAccessible, expectToFit, signIn, test } from "./support";

test.use({ viewport: { width: 360, height: 740 } });

test("an owner makes a key on a phone, and it reads the hotel's enquiries", async ({ page, server, hotel, owner }) => {
  const { id } = await server.enquire(hotel);
  await signIn(page, owner);
  await page.goto(`/hotels/${hotel.slug}/settings/integrations`);
  await page.getByLabel("Name for a new key").fill("Front office");
  await page.getByRole("button", { name: "Make a key" }).click();

  const headers = { Authorization: `Bearer ${await page.getByText(/^hk_/).innerText()}` };
  const address = await page.getByText(/\/api\/hotels\//).innerText();
  await expect.poll(async () => (await fetch(address, { headers })).text()).toContain(id);
  await expectToFit(page);
  await expectAccessible(page);
});

test("an owner adds a webhook, and is told why its test failed", async ({ page, site, hotel, owner }) => {
  await signIn(page, owner);
  await page.goto(`/hotels/${hotel.slug}/settings/integrations`);
  await page.getByRole("link", { name: "Add a webhook" }).click();
  await page.getByLabel("Address").fill(`${site.url}/hook`);
  await page.getByRole("button", { name: "Add a webhook" }).click();
  await expect(page.getByText(/^whsec_/)).toBeVisible();

  await page.getByRole("button", { name: "Send a test" }).click();
  await expect(page.getByRole("alert")).toContainText("private network");
  await expect(page.getByText(/^whsec_/)).toBeHidden();
  await expectToFit(page);
  await expectAccessible(page);
});
