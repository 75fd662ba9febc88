import assert from "node:assert/strict";

/** Runs in the page. Fanned cards overlap on purpose, but must each show their corner. */
function findFlaws() {
  const flaws = [];
  const slack = 1;
  const describe = (node) =>
    `<${node.tagName} ${node.getAttribute("class")}> ${node.textContent.slice(0, 30)}`;
  const style = (node) => getComputedStyle(node);
  const laidOut = (parent) =>
    [...parent.children].filter(
      (node) =>
        node.getClientRects().length === 1 &&
        node.getBoundingClientRect().width > 0 &&
        !node.matches(".unseen, .ticks span"),
    );

  if (document.documentElement.scrollWidth > innerWidth) flaws.push("the page scrolls sideways");
  for (const parent of document.querySelectorAll("body, body :not(svg, svg *, select, .unseen)")) {
    if (style(parent).display === "inline" || !parent.getClientRects().length) continue;
    const scrolls = parent.matches(".scroller");
    const outer = parent.getBoundingClientRect();
    const boxes = laidOut(parent).map((node) => [node, node.getBoundingClientRect()]);
    if (
      !parent.matches(".matrix .scroller, .marks, input") &&
      parent.scrollWidth > parent.clientWidth + 6
    ) {
      flaws.push(`${describe(parent)} is too narrow`);
    }
    boxes.forEach(([node, box], index) => {
      const sideways = box.left < outer.left - slack || box.right > outer.right + slack;
      const below = box.bottom > outer.bottom + 3;
      if (!scrolls && !parent.matches(".marks") && (sideways || below)) {
        flaws.push(`${describe(node)} spills out of ${describe(parent)}`);
      }
      for (const [other, next] of boxes.slice(index + 1)) {
        const across = Math.min(box.right, next.right) - Math.max(box.left, next.left);
        const down = Math.min(box.bottom, next.bottom) - Math.max(box.top, next.top);
        const fanned = parent.matches("[data-fanned]");
        const allowed = !fanned ? slack : node.matches(".back") ? Infinity : box.width * 0.6;
        if (across > allowed && down > slack && !parent.matches(".discards")) {
          flaws.push(`${describe(node)} overlaps ${describe(other)}`);
        }
      }
    });
  }
  return [...new Set(flaws)].slice(0, 8);
}

/** Nothing on the page overlaps its neighbours or leaves its box, at any of these widths. */
export async function assertTidy(page, widths = [1440, 1100, 720, 360]) {
  for (const width of widths) {
    await page.setViewportSize({ width, height: 800 });
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(drawn)));
    assert.deepEqual(await page.evaluate(findFlaws), [], `at a width of ${width}`);
  }
}
