import { expect, expectAccessible, signIn, test } from "./support";

test.use({ viewport: { width: 360, height: 740 } });

test("an owner adds a recipient and sends a test", async ({ page, hotel, owner, mail }) => {
  const second = `boss@${hotel.slug}.example`;
  await signIn(page, owner);
  await page.goto(`/hotels/${hotel.slug}/settings/alerts`);
  await page.getByLabel("Email addresses").fill(`${hotel.alertEmail}, ${second}`);
  await page.getByRole("button", { name: "Save addresses" }).click();
  await page.getByRole("button", { name: "Send a test" }).click();

  await expect
    .poll(() => mail.to(second).map(({ subject }) => subject))
    .toEqual([expect.stringContaining("Test Guest")]);
  await expect(async () => {
    await page.reload();
    expect(await page.getByText("Accepted by the mail server").count()).toBe(2);
  }).toPass();
  await expectAccessible(page);
});

test("an owner releases a held enquiry, and later resends its missed alert", async ({
  page,
  server,
  hotel,
  owner,
  mail,
}) => {
  await signIn(page, owner);
  await page.goto(`/hotels/${hotel.slug}/settings/alerts`);
  await page.getByLabel("Addresses, domains or words").fill("@guest.example");
  await page.getByRole("button", { name: "Save block list" }).click();
  await expect(page.getByText("Saved")).toBeVisible();

  const { id } = await server.enquire(hotel);
  await expect.poll(async () => (await server.enquiries(hotel))[0]?.spam).toBe(true);
  await page.goto(`/hotels/${hotel.slug}/enquiries/${id}`);
  await expect(page.getByText("It matches your block list.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Not spam" }).click();

  const bounce = `UPDATE alerts SET state = 'bounced', unresolved = true, answer = '552 5.2.2 Mailbox full'
    WHERE enquiry_id = $1 AND state = 'accepted' RETURNING id`;
  await expect.poll(() => server.sql(bounce, id)).toHaveLength(1);
  await page.reload();
  await expect(page.getByText("552 5.2.2 Mailbox full")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "See and resend" }).click();
  await expect(page.getByRole("heading", { name: "Resend the alert about 1 enquiry?" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Resend" }).click();
  await expect.poll(() => mail.to(hotel.alertEmail)).toHaveLength(2);
});
