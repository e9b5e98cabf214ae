// Keeps the form's preview in step with the editor, by pressing "Update the preview" unseen.

const settleMs = 300;

const editor = document.querySelector<HTMLFormElement>("#editor");
const preview = document.querySelector("#preview")?.shadowRoot;
let timer: number | undefined;
let asking: AbortController | undefined;

async function update(form: HTMLFormElement): Promise<void> {
  asking?.abort();
  asking = new AbortController();
  const body = new URLSearchParams({ preview: "1" });
  for (const [name, value] of new FormData(form)) body.append(name, String(value));

  const response = await fetch(form.action, { method: "POST", body, signal: asking.signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const draft = page.querySelector<HTMLTemplateElement>("#preview template")?.content.querySelector("#draft");
  if (draft) preview?.querySelector("#draft")?.replaceWith(draft);
}

document.addEventListener("input", ({ target }) => {
  if (!editor || (target as HTMLInputElement).form !== editor) return;
  clearTimeout(timer);
  // A preview that fails is only out of date. Saving reports its own errors.
  timer = window.setTimeout(() => void update(editor).catch(() => {}), settleMs);
});

export {};
