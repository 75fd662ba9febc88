import { type Child, h } from "./dom";

/**
 * Like `fill`, but edits the nodes that are there, so that focus, selection and scrolling survive.
 * The new children's listeners are not carried over.
 */
export function patch(parent: Element, ...children: Child[]): void {
  const focused = document.activeElement;
  const address = focused?.getAttribute("href");
  patchChildren(parent, h("div", {}, children));
  if (!address || focused?.getAttribute("href") === address) return;
  // The focused link has moved to another row.
  parent.querySelector<HTMLElement>(`a[href="${CSS.escape(address)}"]`)?.focus({
    preventScroll: true,
  });
}

function patchChildren(parent: Node, model: Node): void {
  const present = [...parent.childNodes];
  const wanted = [...model.childNodes];
  for (const extra of present.slice(wanted.length)) extra.remove();
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.appendChild(node);
    else if (old.isEqualNode(node)) return;
    else if (old instanceof HTMLElement && node instanceof HTMLElement && sameTag(old, node)) {
      patchAttributes(old, node);
      patchChildren(old, node);
    } else old.replaceWith(node);
  });
}

function sameTag(one: Element, other: Element): boolean {
  return one.tagName === other.tagName;
}

function patchAttributes(element: HTMLElement, model: HTMLElement): void {
  for (const name of element.getAttributeNames()) {
    if (!model.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value);
  }
}
