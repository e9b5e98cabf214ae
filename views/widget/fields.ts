// Reading and writing the controls of a form: ours, or one that a hotel built.
import type { Values } from "./enquiry";

/** A select or a text area has all that is used here of an input. */
export type Control = HTMLInputElement;

export function controlsOf(form: HTMLFormElement): Control[] {
  return [...form.elements].filter((element): element is Control => element.matches("input,select,textarea"));
}

/** The name under which a control goes to the API. */
export function fieldOf(control: Control): string {
  return control.dataset.hotelierkitField || control.name;
}

const isTicked = (control: Control) => /checkbox|radio/.test(control.type);

/** What the browser itself would post, without the empty values, and with only the names of any files. */
export function read(form: HTMLFormElement, submitter?: HTMLElement | null): Values {
  const controls = controlsOf(form);
  const values = new Map<string, string[]>();
  const add = (field: string, value: string) =>
    value.trim() && values.set(field, [...(values.get(field) ?? []), value]);

  new FormData(form, submitter).forEach((value, name) => {
    const control = controls.find((candidate) => candidate.name === name);
    if (value instanceof File) add("_files", value.name);
    else add(control ? fieldOf(control) : name, value);
  });
  return Object.fromEntries(values);
}

/** The values as the guest saw them, a label and its answer to a line. */
export function transcribe(form: HTMLFormElement, values: Values): string {
  const visible = controlsOf(form).filter((control) => control.type !== "hidden" && control.name !== "_gotcha");
  const lines = Object.entries(values).flatMap(([field, answers]) => {
    const control = visible.find((candidate) => fieldOf(candidate) === field);
    return control ? `${labelOf(control)}: ${answers.join(", ")}` : [];
  });
  return lines.join("\n");
}

function labelOf(control: Control): string {
  const label = (isTicked(control) && control.closest("fieldset")?.querySelector("legend")) || control.labels?.[0];
  const text = [...(label?.childNodes ?? [])].find((node) => !node.contains(control) && node.textContent?.trim());
  return text?.textContent?.trim().replace(/[\s:*]+$/, "") || control.name;
}

/** Puts values into the controls that the guest can see. */
export function fill(form: HTMLFormElement, values: Values): void {
  for (const control of controlsOf(form)) {
    const answers = values[control.name];
    if (!Array.isArray(answers) || control.type === "hidden") continue;
    if (isTicked(control)) control.checked = answers.includes(control.value);
    else control.value = answers.join(", ");
  }
}

/** Makes a form read-only, so that it shows what is being sent, and returns the way to undo just that. */
export function lock(form: HTMLFormElement): () => void {
  const changes = [...form.elements].flatMap((element) => {
    const { type } = element as Control;
    if (/fieldset|hidden|button/.test(type)) return [];
    // A disabled Send button would drop the focus, and text that is only read-only can still be copied.
    const name =
      type === "submit"
        ? "aria-disabled"
        : /select|checkbox|radio|file|range|reset/.test(type)
          ? "disabled"
          : "readonly";
    if (element.hasAttribute(name)) return [];
    element.setAttribute(name, "true");
    return () => element.removeAttribute(name);
  });
  return () => {
    for (const undo of changes) undo();
  };
}
