import type { Page } from "@playwright/test";
import { expect, expectAccessible, type Hotel, signIn, test, type User } from "./support";

test.use({ viewport: { width: 360, height: 740 } });

const addPage = (hotel: Hotel) => `/hotels/${hotel.slug}/add`;
const entries = (page: Page) => page.getByRole("region", { name: "Added on this device" }).getByRole("listitem");
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const saveButton = (page: Page) => page.getByRole("button", { name: "Save enquiry" });

async function save(page: Page, name: string): Promise<void> {
  await field(page, "Guest’s name").fill(name);
  await saveButton(page).click();
}

/** The address and text of everything in the browser's caches. */
function cached(page: Page): Promise<string[]> {
  return page.evaluate(async () => {
    const found: string[] = [];
    for (const name of await caches.keys()) {
      const cache = await caches.open(name);
      for (const request of await cache.keys())
        found.push(`${request.url} ${await (await cache.match(request))?.text()}`);
    }
    return found;
  });
}

async function untilReadyForOffline(page: Page): Promise<void> {
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await expect.poll(async () => (await cached(page)).join()).toContain('id="add"');
}

async function signInByForm(page: Page, origin: string, { email, password }: User): Promise<void> {
  await page.goto(`${origin}/signin`);
  await page.locator("[name=email]").fill(email);
  await page.locator("[name=password]").fill(password);
  await page.keyboard.press("Enter");
  await page.waitForURL(/\/enquiries/);
}

test("three saves with no signal are one entry, sent when that same user signs in again", async ({
  page,
  context,
  server,
  gateway,
  hotel,
  owner,
}) => {
  const colleague = await server.addUser(hotel, "desk");
  await server.enquire(hotel, { name: "Zebedee Quist" });
  await signInByForm(page, gateway.url, owner);
  await untilReadyForOffline(page);

  // The home screen opens "/". The add page itself has never been visited.
  await context.setOffline(true);
  gateway.stop();
  await page.goto(gateway.url);
  await expect(page).toHaveURL(gateway.url + addPage(hotel));
  await page.getByRole("radio", { name: "Paper" }).check();
  await save(page, "Işık Demir");
  await saveButton(page).click();
  await saveButton(page).click();
  await expect(entries(page)).toHaveText([/Işık Demir.*Waiting to be sent/]);
  await expectAccessible(page);

  await page.clock.setSystemTime(Date.now() + 400 * 24 * 60 * 60 * 1000);
  await page.reload();
  await expect(entries(page)).toHaveText([/Işık Demir.*Waiting to be sent/]);
  expect((await cached(page)).join()).not.toMatch(/Işık|Zebedee/);

  await server.sql("DELETE FROM sessions WHERE user_id = (SELECT id FROM users WHERE email = $1)", owner.email);
  await gateway.start();
  await context.setOffline(false);
  await expect(entries(page)).toHaveText([/It goes out when you sign in again/]);

  // A colleague neither sees nor sends it, not even through the tab that was left open.
  const other = await context.newPage();
  await signInByForm(other, gateway.url, colleague);
  await other.goto(gateway.url + addPage(hotel));
  await save(other, "Ada Byrne");
  await expect(entries(other)).toHaveText([/Ada Byrne.*In the inbox/]);
  await other.close();
  const retried = page.waitForResponse(/\/add\/entries$/);
  await page.evaluate(() => dispatchEvent(new Event("online")));
  expect((await retried).status()).toBe(401);

  await page.locator(".frame-person summary").click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.waitForURL(/\/signin/);
  await expect.poll(() => cached(page), "signing out drops the offline page").toEqual([]);
  await signInByForm(page, gateway.url, owner);
  await expect(entries(page)).toHaveText([/Işık Demir.*In the inbox/]);
  const stored = await server.sql(
    `SELECT source, entered_by = u.name AS by_author FROM enquiries e JOIN hotels h ON h.id = hotel_id, users u
     WHERE slug = $1 AND e.name = 'Işık Demir' AND u.email = $2`,
    hotel.slug,
    owner.email,
  );
  expect(stored).toEqual([{ source: "paper", by_author: true }]);
});

test("the page opens behind a failing gateway, and on a signal that hangs", async ({ page, context, hotel, owner }) => {
  await signIn(page, owner);
  await page.goto(addPage(hotel));
  await untilReadyForOffline(page);

  for (const fails of [true, false]) {
    await context.route(addPage(hotel), (route) => fails && route.fulfill({ status: 502, body: "Bad Gateway" }));
    await page.reload();
    await expect(page.locator("[name=submission_key]"), "only the kept copy has no key").toHaveValue("");
  }
});

test("an entry whose answer is lost is stored once", async ({ page, server, gateway, hotel, owner }) => {
  await signIn(page, owner, gateway.url);
  await page.goto(gateway.url + addPage(hotel));
  gateway.fault = "lose-answer";
  await save(page, "Işık Demir");
  await expect(entries(page)).toHaveText([/Waiting to be sent/]);

  gateway.fault = "pass";
  await page.reload();
  await expect(entries(page)).toHaveText([/In the inbox/]);
  expect(await server.enquiries(hotel)).toHaveLength(1);
});

test("a refused entry stays until it is corrected or discarded", async ({ page, server, hotel, owner }) => {
  await signIn(page, owner);
  await page.goto(addPage(hotel));
  for (const name of ["Ada Byrne", "Işık Demir"]) {
    await field(page, "Email").fill("guest@example");
    await save(page, name);
    await expect(entries(page).first()).toHaveText(new RegExp(`${name}.*not an email address`));
  }

  await page.goto(`/hotels/${hotel.slug}/enquiries`);
  await expect(entries(page)).toHaveText([/Işık.*Needs a correction/, /Ada.*Needs a correction/]);
  page.once("dialog", (question) => question.accept());
  await entries(page).last().getByRole("button", { name: "Discard" }).click();
  await expect(entries(page)).toHaveCount(1);
  await page.getByRole("link", { name: "Correct" }).click();
  await expect(field(page, "Guest’s name")).toHaveValue("Işık Demir");
  await field(page, "Email").fill("isik@guest.example");
  await saveButton(page).click();

  await expect(entries(page)).toHaveText([/Işık Demir.*In the inbox/]);
  expect(await server.enquiries(hotel)).toMatchObject([{ name: "Işık Demir", email: "isik@guest.example" }]);
});

test("a likely duplicate is hinted at while typing, then compared and linked", async ({
  page,
  server,
  hotel,
  owner,
}) => {
  await server.enquire(hotel, { phone: "+43 664 1234567", arrival: "2027-05-10", departure: "2027-05-13", adults: 2 });
  await expect.poll(() => server.sql("SELECT FROM enquiries WHERE dispatched_at IS NULL")).toEqual([]);
  await signIn(page, owner);
  await page.goto(addPage(hotel));
  await field(page, "Phone").fill("0664 123 45 67");
  await expect(page.locator("#add-hint")).toHaveText(/may be in the inbox already.*Zoë Öztürk/);
  await expectAccessible(page);

  await save(page, "Frau Öztürk");
  await expect(page.locator("#add-hint")).toBeEmpty();
  await entries(page).getByRole("link", { name: "Open" }).click();
  await page.waitForURL(/\/enquiries\//);
  await expect.poll(() => server.sql("SELECT FROM enquiries WHERE dispatched_at IS NULL")).toEqual([]);
  await page.reload();
  await expect(page.getByRole("row", { name: /^Name differs/ })).toHaveText(/Frau Öztürk.*Zoë Öztürk/);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Same stay" }).click();
  await expect(page.getByRole("heading", { name: "Linked as one stay" })).toBeVisible();
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the form saves", async ({ page, server, hotel, owner }) => {
    await signIn(page, owner);
    await page.goto(addPage(hotel));
    await page.getByLabel("Already booked").check();
    await save(page, "Işık Demir");

    await expect(page.getByRole("status")).toContainText("The enquiry is in the inbox");
    expect(await server.enquiries(hotel)).toMatchObject([{ name: "Işık Demir", status: "booked" }]);
  });
});
