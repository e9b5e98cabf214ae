// Small additions to the staff console. Its pages work without them.

const zones = document.querySelector("datalist#zones");
zones?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));

// An upload has no page to report in until it is over.
for (const form of document.querySelectorAll("form[data-working]")) {
  const bar = form.querySelector("progress");
  form.addEventListener("submit", () => bar?.toggleAttribute("hidden", false));
  addEventListener("pageshow", () => bar?.toggleAttribute("hidden", true));
}

export {};
