import { languages, messages } from "./messages";

export type Language = (typeof languages)[number];

/** The messages in one language. */
export type Words = Record<keyof typeof messages | "lang", string>;

/** The element's language if we speak it, or else the page's. */
export function languageAt(element: Element): Language | undefined {
  return [element.closest("[lang]"), document.documentElement]
    .map((tagged) => tagged?.getAttribute("lang")?.toLowerCase().split(/[-_]/)[0] as Language)
    .find((code) => languages.includes(code));
}

/** English stands in for a language that a newer server names and this script lacks. */
export function wordsIn(language: Language = "en"): Words {
  const column = Math.max(0, languages.indexOf(language));
  const rows = Object.entries({ ...messages, lang: languages });
  return Object.fromEntries(rows.map(([id, row]) => [id, row[column]])) as Words;
}
