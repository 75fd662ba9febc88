import { svg } from "./dom";

const outlines = {
  play: "M8 5v14l11-7z",
  pause: "M7.5 5h2v14h-2zM14.5 5h2v14h-2z",
  back: "m14.5 6-6 6 6 6",
  forward: "m9.5 6 6 6-6 6",
  earlier: "M7 6v12M17 6l-6 6 6 6",
  later: "M17 6v12M7 6l6 6-6 6",
  link: "m9.5 14.5 5-5M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  graph: "M4 4v16h16M8 14l3.5-5 3.5 3.5L20 6",
  done: "m5 12.5 4.5 4.5L19 7.5",
  keys: "M4.5 6h15A1.5 1.5 0 0 1 21 7.5v9a1.5 1.5 0 0 1-1.5 1.5h-15A1.5 1.5 0 0 1 3 16.5v-9A1.5 1.5 0 0 1 4.5 6zM7.5 10h0M12 10h0M16.5 10h0M8 14h8",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 3v1M12 20v1M3 12h1M20 12h1M5.6 5.6l.7.7M17.7 17.7l.7.7M5.6 18.4l.7-.7M17.7 6.3l.7-.7",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  clockwise: "M19.5 14a7.8 7.8 0 1 1-1.7-7.2L20 9.5M20 4.5v5h-5",
};

export type Icon = keyof typeof outlines;

export function icon(name: Icon): SVGElement {
  const attributes = { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: outlines[name] }));
}
