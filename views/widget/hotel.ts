import type { Language } from "./words";

/** Which hotel, on which server. */
export interface Address {
  readonly api: string;
  readonly hotel: string;
}

/** The other ways to reach a hotel. What it does not have is absent. */
export interface Contact {
  name: string;
  email?: string;
  phone?: string;
  mailto?: string;
  tel?: string;
  whatsapp?: string;
}

/** A hotel's form as its server renders it. */
export interface Definition {
  open: boolean;
  lang: Language;
  html: string;
  css: string;
  contact: Contact;
}

const scriptHome = (document.currentScript as HTMLScriptElement | null)?.src.match(/(.*)\/widget\/v1\.js/)?.[1];

/** An address as an installer typed it. The server is by default the one that this script came from. */
export function addressOf(api: string | null | undefined, hotel: string | null): Address {
  return {
    api: (api || scriptHome || "").trim().replace(/\/+$/, ""),
    hotel: (hotel ?? "").trim().toLowerCase(),
  };
}

const inMemory = new Map<string, Definition | undefined>();
const slotOf = ({ api, hotel }: Address) => `hotelierkit:${api}/${hotel}`;

/** The last copy of a hotel's form that this browser saw. */
export function remembered(address: Address): Definition | undefined {
  try {
    return inMemory.get(slotOf(address)) ?? JSON.parse(localStorage[slotOf(address)]);
  } catch {
    return undefined;
  }
}

/** Keeps a copy for when the server is down, or forgets it. */
export function remember(address: Address, definition?: Definition): void {
  inMemory.set(slotOf(address), definition);
  try {
    if (definition) localStorage.setItem(slotOf(address), JSON.stringify(definition));
    else localStorage.removeItem(slotOf(address));
  } catch {
    // Storage is denied or full. The copy in memory serves this page.
  }
}

/** Asks for the present form. Resolves to undefined when the answer is missing or is not our server's. */
export async function fetchDefinition(address: Address, lang = ""): Promise<Definition | "unknown" | undefined> {
  try {
    const url = `${address.api}/widget/v1/forms/${encodeURIComponent(address.hotel)}?lang=${lang}`;
    const body = await (await fetch(url, { cache: "no-cache", credentials: "omit" })).json();
    if (body.code === "unknown_hotel") {
      remember(address);
      return "unknown";
    }
    if (!body.html || !body.contact) return undefined;
    remember(address, body);
    return body;
  } catch {
    return undefined;
  }
}
