// An enquiry that passes between a form, the resume bar and another tab stays one, and is told of truthfully.
import { expect } from "./support";
import { type Guest, minute, second, snippet, test } from "./support/guest";
import type { FaultyProxy } from "./support/proxy";

const thanks = "your enquiry has been received";

/** Moves the clock past so many further attempts, which is more than the resume bar would make. */
async function expectToPersist(guest: Guest, gateway: FaultyProxy): Promise<void> {
  const enough = gateway.posts.length + 5;
  const advance = async () => {
    await guest.settle();
    await guest.page.clock.runFor(20 * second);
    return gateway.posts.length;
  };
  await expect.poll(advance, { intervals: [10] }).toBeGreaterThanOrEqual(enough);
  await guest.expectState("retrying");
}

test("a token that changes with each load makes no second enquiry", async ({ guest, gateway, site, hotel, stored }) => {
  const form = `<form action="${gateway.url}/api/hotels/${hotel.slug}/enquiries" method="post" data-hotelierkit>
      <input name="name"><input name="email"><input name="message"><input type="hidden" name="_wpnonce">
      <button type="submit">Send</button>
    </form>
    <script>document.forms[0]._wpnonce.value = Math.random()</script><script src="${gateway.url}/widget/v1.js"></script>`;
  gateway.fault = "reset";
  await guest.page.goto(site.page("/", form));
  await guest.sendInVain("Once");
  await guest.page.reload();
  await guest.bar.getByRole("button", { name: "Close" }).click();
  await guest.sendInVain("Once");
  expect(await guest.saved()).toHaveLength(1);
  await expectToPersist(guest, gateway);

  gateway.fault = "pass";
  await guest.waitOut(guest.status, thanks);
  expect(await stored()).toEqual(["Once"]);
});

test("a form that is put back goes on trying", async ({ guest, gateway, contactPage }) => {
  gateway.fault = "reset";
  await guest.page.goto(contactPage);
  await guest.sendInVain("Back again");
  const form = await guest.form.evaluateHandle((element) => element);
  await form.evaluate((element) => element.remove());
  await expect(guest.bar).toBeVisible();
  await form.evaluate((element) => document.body.append(element));
  await expect(guest.bar).toHaveCount(0);
  await expectToPersist(guest, gateway);
});

test("the network's return during the last attempt is not lost", async ({ guest, gateway, contactPage, stored }) => {
  gateway.fault = "hang";
  await guest.page.goto(contactPage);
  await guest.freeze();
  await guest.send("Last try");
  await expect.poll(() => gateway.posts).toHaveLength(1);

  gateway.fault = "pass";
  await guest.page.evaluate(() => dispatchEvent(new Event("online")));
  await guest.page.clock.fastForward(16 * minute);
  await expect(guest.status).toContainText(thanks);
  expect(await stored()).toEqual(["Last try"]);
});

test("a site is not told that a discarded enquiry was refused", async ({ guest, gateway, site, hotel, stored }) => {
  const url = site.page("/", snippet(gateway.url, hotel.slug));
  gateway.fault = "lose-answer";
  await guest.page.goto(url);
  await guest.expectState("editing");
  const fields = { name: "Zoë", email: "zoe@guest.example", message: "Arrived" };
  const result = guest.page.evaluate((request) => window.HotelierKit?.send(request), { hotel: hotel.slug, fields });
  await expect.poll(stored).toEqual(["Arrived"]);

  const other = await guest.newTab(url);
  await other.bar.getByRole("button", { name: "Discard" }).click();
  expect(await result).toMatchObject({ outcome: "paused", errors: {} });
});

test("dates that do not sort as text are left to the server", async ({ guest, contactPage, server, hotel }) => {
  await guest.page.goto(contactPage);
  // As in a browser that has no date picker.
  for (const name of ["arrival", "departure"])
    await guest.field(name).evaluate((input) => input.removeAttribute("type"));
  await guest.send("Over the month's end", { arrival: "28.09.2027", departure: "13.10.2027" });
  await expect(guest.status).toContainText(thanks);
  expect(await server.enquiries(hotel)).toMatchObject([{ arrival: "2027-09-28", departure: "2027-10-13" }]);
});
