// One entry in one tab: when it is tried, and what its state says meanwhile.
import { expect, test, vi } from "vitest";
import { minute, second } from "../widget/outbox/schedule";
import { advance, Browser, message, settle } from "./support/browser";
import { type Fault, retryAfter } from "./support/server";

async function sendDuring(fault: Fault, text = "Hello") {
  const browser = new Browser();
  browser.server.fault = fault;
  const tab = await browser.open();
  return { browser, server: browser.server, tab, delivery: await tab.send(text) };
}

test("an entry is saved before it is sent, and deleted by its receipt", async () => {
  const browser = new Browser();
  const { outbox } = await browser.open();
  const delivery = outbox.send(message("Hello"));
  const savedAtPost: unknown[] = [];
  browser.server.fault = () => {
    savedAtPost.push(delivery.saved);
    return "pass";
  };
  await settle();

  expect(savedAtPost).toEqual([true]);
  expect(browser.ended).toEqual([["Hello", "received"]]);
  expect(await browser.saved()).toEqual([]);
  expect(outbox.deliveries.size).toBe(0);
});

test("it is retried under one key for 15 minutes, and then only on request", async () => {
  const { browser, server, delivery } = await sendDuring("reset");
  await advance(minute - 1);
  expect(delivery).toMatchObject({ state: "retrying", overdue: false });
  await advance(14 * minute);
  expect(delivery).toMatchObject({ state: "retrying", overdue: true });
  await advance(2 * minute);
  expect(delivery.state).toBe("paused");

  const tried = server.posts.length;
  server.fault = "pass";
  await advance(60 * minute);
  expect(server.posts).toHaveLength(tried);
  expect(await browser.saved()).toEqual([delivery.entry]);

  delivery.retry();
  await settle();
  expect(delivery.state).toBe("received");
  expect(server.posts).toMatchObject(server.posts.map((_, i) => ({ ...delivery.entry, attempt: i + 1 })));
});

test("a hanging attempt shows as trouble after 10 seconds, and is given up after 30", async () => {
  const { server, delivery } = await sendDuring("hang");
  await advance(10 * second - 1);
  expect(delivery.state).toBe("sending");
  await advance(1);
  expect(delivery.state).toBe("retrying");

  server.fault = "pass";
  await advance(25 * second - 1);
  expect(server.posts).toHaveLength(1);
  await advance(2 * second);
  expect(delivery.state).toBe("received");
});

test("an attempt that does not heed its abort is given up too", async () => {
  const browser = new Browser();
  vi.spyOn(browser.server, "post").mockReturnValueOnce(new Promise(() => {}));
  const delivery = await (await browser.open()).send("Hello");
  await advance(30 * second);
  expect(delivery.state).toBe("retrying");
  await advance(7 * second);
  expect(delivery.state).toBe("received");
});

test("no retry comes sooner than the server asked", async () => {
  const { server } = await sendDuring("busy");
  await advance(retryAfter * second - 1);
  expect(server.posts).toHaveLength(1);
  await advance(1);
  expect(server.posts).toHaveLength(2);
});

test.each([
  ["a wait", 0],
  ["a pause", 20 * minute],
])("waking cuts %s short", async (_, time) => {
  const { server, tab, delivery } = await sendDuring("reset");
  await advance(time);
  server.fault = "pass";
  tab.outbox.wake();
  await settle();
  expect(delivery.state).toBe("received");
});

test("waking during an attempt makes no second one, but skips the wait after it", async () => {
  const { server, tab, delivery } = await sendDuring("hang");
  server.fault = "pass";
  tab.outbox.wake();
  await settle();
  expect(server.posts).toHaveLength(1);
  await advance(30 * second + 10);
  expect(delivery.state).toBe("received");
});

test("a refusal stops the sending, and the entry stays until it is discarded", async () => {
  const { browser, server, delivery } = await sendDuring("pass", "invalid");
  delivery.retry();
  await advance(20 * minute);
  expect(server.posts).toHaveLength(1);
  expect(await browser.saved()).toMatchObject([{ text: "invalid", refusal: { code: "invalid" } }]);

  await delivery.discard();
  expect(await browser.saved()).toEqual([]);
});

test("discarding stops the sending", async () => {
  const { browser, server, delivery } = await sendDuring("hang");
  await delivery.discard();
  await advance(20 * minute);
  expect(delivery.state).toBe("discarded");
  expect(server.posts).toHaveLength(1);
  expect(await browser.saved()).toEqual([]);
});

test.each([
  ["is denied", undefined, 0],
  ["never opens", { open: () => ({}) }, second],
])("where storage %s, it is sent from memory and not called saved", async (_, indexedDB, wait) => {
  const browser = new Browser();
  const tab = await browser.open();
  vi.stubGlobal("indexedDB", indexedDB);
  const delivery = await tab.send("Hello");
  await advance(wait);
  expect(delivery.saved).toBe(false);
  expect([...browser.server.rows.values()]).toEqual(["Hello"]);
  await advance(wait);
  expect(browser.ended).toEqual([["Hello", "received"]]);
});

test("a page that is leaving sends without waiting for storage", async () => {
  const browser = new Browser();
  const tab = await browser.open();
  vi.stubGlobal("indexedDB", { open: () => ({}) });
  await tab.send("Hello");
  expect(browser.server.posts).toEqual([]);
  tab.outbox.leave();
  await settle();
  expect(browser.server.posts).toHaveLength(1);
});

test("an upload of 10 MiB is not taken for trouble at once, and gets the time that 64 kbit/s needs", async () => {
  const browser = new Browser();
  browser.server.fault = "hang";
  const { outbox } = await browser.open();
  const delivery = outbox.send({ ...message("Hello"), files: [new File([new Uint8Array(10 * 2 ** 20)], "cv.pdf")] });
  await advance(45 * second);
  expect(delivery.state).toBe("sending");
  await advance(21 * minute);
  expect(delivery).toMatchObject({ state: "retrying", answer: undefined });
  await advance(minute);
  expect(delivery.answer).toMatchObject({ outcome: "retry" });
});
