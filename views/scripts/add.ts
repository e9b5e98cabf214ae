// Enquiries that are added by hand. Every signed-in page sends what is waiting; the add page also takes new ones.
import { Entries } from "./add/entries";
import { takeOver } from "./add/form";
import { hintWhileTyping } from "./add/hint";
import { EntryList } from "./add/list";
import { keepOffline } from "./add/offline";

async function start(section: HTMLElement): Promise<void> {
  const { user = "", hotel = "", hotelName = "", visiting } = section.dataset;
  const author = { user, hotel, hotelName };
  const list = new EntryList(section, hotel);
  const entries = new Entries(author, (delivery, refusal) => list.show(delivery, refusal));
  const resumed = entries.resume();

  const form = document.querySelector<HTMLFormElement>("form#add");
  const hint = document.getElementById("add-hint");
  if (form && hint) {
    takeOver(form, entries, resumed, () => section.focus());
    hintWhileTyping(form, hint);
  }
  // Staff pass through hundreds of hotels, and each page that they fetch is on the hotel's record.
  if (hotel && visiting === undefined) await keepOffline(author, !!form);
}

const section = document.getElementById("entries");
if (section) void start(section);
