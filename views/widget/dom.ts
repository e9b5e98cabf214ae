type Child = Node | string | false | undefined;

/** Makes an element. Text stays text, whatever it holds. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child): child is Node | string => !!child));
  return element;
}

/** Styles a shadow root. A constructed sheet needs no style-src; Safari before 16.4 has only the element. */
export function addStyles(root: ShadowRoot, css: string): void {
  if (root.adoptedStyleSheets) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  } else {
    root.append(h("style", {}, css));
  }
}

/** An element whose content neither takes the page's styles nor gives it any. */
export function island(name: string, css: string, content: Node): HTMLElement {
  const host = document.createElement(name);
  const root = host.attachShadow({ mode: "open" });
  addStyles(root, css);
  root.append(content);
  return host;
}
