// The inbox: "select all", and word of new enquiries. The list itself never moves under the reader's finger.
import { onReturn } from "../widget/page";
import { isOurs } from "./shared/ours";

const askEveryMs = 20_000;

const all = document.querySelector<HTMLInputElement>("[data-select-all]");
all?.addEventListener("change", () => {
  for (const box of document.querySelectorAll<HTMLInputElement>(".inbox [name=id]")) box.checked = all.checked;
});

function watchArrivals(region: HTMLElement, address: string): void {
  const title = document.title;
  let shown = "";

  async function ask(): Promise<void> {
    // An expired sign-in redirects, and a captive portal answers with a page of its own. Neither is a notice.
    const response = await fetch(address, { redirect: "error" });
    if (!isOurs(response)) return;
    const notice = await response.text();
    if (notice === shown) return;
    region.innerHTML = shown = notice;
    const count = region.querySelector<HTMLElement>("[data-count]")?.dataset.count;
    document.title = count ? `(${count}) ${title}` : title;
  }

  // On bad Wi-Fi a question goes unanswered, and the next one will do.
  const askQuietly = () => void ask().catch(() => {});
  setInterval(askQuietly, askEveryMs);
  onReturn(askQuietly);
}

const region = document.querySelector<HTMLElement>("[data-arrived]");
if (region?.dataset.arrived) watchArrivals(region, region.dataset.arrived);
