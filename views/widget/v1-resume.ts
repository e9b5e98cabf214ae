// For the pages of a hotel's site that have no form: loads the widget only when an enquiry is pending.
import { database } from "./database";
import { shelf } from "./outbox/store";

const { src, nonce } = document.currentScript as HTMLScriptElement;

function loadWidget(): void {
  document.head.append(Object.assign(document.createElement("script"), { src: new URL("v1.js", src), nonce }));
}

try {
  const opening = indexedDB.open(database);
  // There is no database yet, and a visitor who never wrote to the hotel is not given one.
  opening.onupgradeneeded = () => opening.transaction?.abort();
  opening.onerror = (event) => event.preventDefault();
  opening.onsuccess = () => {
    const counting = opening.result.transaction(shelf).objectStore(shelf).count();
    counting.onsuccess = () => counting.result && loadWidget();
    opening.result.close();
  };
} catch {
  // Storage is denied, so nothing can be pending.
}
