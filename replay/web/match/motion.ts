const reduced = matchMedia("(prefers-reduced-motion: reduce)");

/** Moves an element to where it now is, from the middle of another box. */
export function glide(element: Element, from: DOMRect, milliseconds: number): void {
  if (reduced.matches) return;
  const to = element.getBoundingClientRect();
  const x = from.x + from.width / 2 - (to.x + to.width / 2);
  const y = from.y + from.height / 2 - (to.y + to.height / 2);
  element.animate(
    { translate: [`${x}px ${y}px`, "0 0"], scale: [String(from.height / to.height), "1"] },
    { duration: milliseconds, easing: "cubic-bezier(.2, .7, .2, 1)" },
  );
}
