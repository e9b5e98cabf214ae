import { addPage, copyName, dropCopies } from "./copies";
import type { Author } from "./entries";

function filesOf(page: Document): string[] {
  const addresses = [...page.querySelectorAll("link, script, img")].map(
    (element) => element.getAttribute("href") ?? element.getAttribute("src") ?? "",
  );
  return [...new Set(addresses.filter((address) => address.startsWith("/static/")))];
}

/** Keeps a blank add page with its files, for the service worker. A copy is renewed when asked, or after an upgrade. */
export async function keepOffline({ user, hotel }: Author, renew: boolean): Promise<void> {
  // Browsers have neither workers nor caches on plain http.
  if (!navigator.serviceWorker) return;
  try {
    await navigator.serviceWorker.register("/service-worker.js");
    await dropCopies(user);
    const cache = await caches.open(copyName(user, hotel));
    const stylesheet = document.querySelector<HTMLLinkElement>("link[rel=stylesheet]")?.href ?? "";
    const script = document.querySelector<HTMLScriptElement>("script[src*='/js/add.js']")?.src ?? "";
    const kept = await Promise.all(
      [addPage(hotel), stylesheet, script].map((url) => cache.match(url, { ignoreVary: true })),
    );
    if (renew || !kept.every(Boolean)) await copy(cache, user, hotel);
  } catch {
    // With no signal or no room, the copy that there is stays.
  }
}

async function copy(cache: Cache, user: string, hotel: string): Promise<void> {
  const response = await fetch(`${addPage(hotel)}/offline`, { redirect: "error" });
  const page = new DOMParser().parseFromString(await response.clone().text(), "text/html");
  // Somebody else may have signed in meanwhile, or a captive portal have answered.
  if (!response.ok || page.getElementById("entries")?.dataset.user !== user) return;

  // The page goes in after its files and before the old ones leave, so that the copy is always whole.
  const files = filesOf(page);
  await cache.addAll(files);
  await cache.put(addPage(hotel), response);
  for (const request of await cache.keys()) {
    const { pathname, search } = new URL(request.url);
    if (pathname !== addPage(hotel) && !files.includes(pathname + search)) await cache.delete(request);
  }
}
