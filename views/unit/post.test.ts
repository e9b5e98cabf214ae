import { setImmediate } from "node:timers/promises";
import { beforeEach, expect, test, vi } from "vitest";
import { post } from "../widget/outbox/post";

const page = new EventTarget();
beforeEach(() => {
  vi.stubGlobal("addEventListener", page.addEventListener.bind(page));
});

test("a request fails when Back restores its page, and not when the page first shows", async () => {
  vi.stubGlobal("fetch", () => new Promise(() => {}));
  const failed = vi.fn();
  post("/", {}).catch(failed);
  for (const persisted of [false, true]) {
    page.dispatchEvent(Object.assign(new Event("pageshow"), { persisted }));
    await setImmediate();
    expect(failed).toHaveBeenCalledTimes(Number(persisted));
  }
});

test("the requests in flight share the room for keepalive, and one that does not fit goes without", async () => {
  const requests: { keepalive?: boolean; fail(): void }[] = [];
  vi.stubGlobal("fetch", (_: string, init: RequestInit) => new Promise((_, fail) => requests.push({ ...init, fail })));
  const send = (text: string) => post("/", { text }, new AbortController().signal).catch(() => {});
  const large = "я".repeat(20_000);

  const first = send(large);
  send(large);
  send("small");
  requests[0]?.fail();
  await first;
  send(large);
  expect(requests.map(({ keepalive }) => keepalive)).toEqual([true, false, true, true]);
});
