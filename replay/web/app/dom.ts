// Builds elements. A string only ever becomes a text node or an attribute's value, never markup.

export type Child = Node | string | false | null | undefined | Child[];

/** A name that starts with `--` is a custom property, as the server forbids `style` attributes. */
type Attributes = Record<string, string | number | boolean | undefined>;

function nodes(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...nodes(children));
}

export function assign(element: HTMLElement | SVGElement, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) element.removeAttribute(name);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/** An element, with a class or with attributes. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  assign(element, typeof attributes === "string" ? { class: attributes } : attributes);
  fill(element, children);
  return element;
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  assign(element, attributes);
  fill(element, children);
  return element;
}

export function button(
  attributes: Attributes,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = h("button", { type: "button", ...attributes }, children);
  element.addEventListener("click", onClick);
  return element;
}

/** A form that the page itself handles. */
export function form(name: string, onSubmit: () => void, ...children: Child[]): HTMLFormElement {
  const element = h("form", name, children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  return element;
}

/** Dims a button that has nothing to do. Unlike `disabled`, this lets it keep the focus. */
export function enable(element: HTMLElement, enabled: boolean): void {
  element.setAttribute("aria-disabled", String(!enabled));
}

/** An agent's name, isolated so that a right-to-left one cannot reorder its neighbours. */
export function agentName(name: string | undefined): HTMLElement {
  return h("bdi", "name", name);
}

export function unseen(text: string): HTMLElement {
  return h("span", "unseen", text);
}
