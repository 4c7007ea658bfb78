// SVG shapes, in pixels.

/** @import { Pixel } from "./projection.js" */
import { svg } from "./dom.js";

/** Characters. An id can be wider than a view. */
const LONGEST_LABEL = 40;

/** @param {Pixel[]} pixels */
const list = (pixels) => pixels.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");

/** @type {(style: string, pixels: Pixel[]) => SVGElement} */
export const polyline = (style, pixels) => svg("polyline", { class: style, points: list(pixels) });

/** @type {(style: string, pixels: Pixel[]) => SVGElement} */
export const polygon = (style, pixels) => svg("polygon", { class: style, points: list(pixels) });

/** Many lines or areas as one element. @type {(style: string, runs: Pixel[][]) => SVGElement} */
export const lines = (style, runs) =>
  svg("path", { class: style, d: runs.filter((run) => run.length > 1).map((run) => `M${list(run)}`).join("") });

/** @type {(style: string, centre: Pixel, radius: number) => SVGElement} */
export const circle = (style, [cx, cy], r) => svg("circle", { class: style, cx, cy, r });

/** @type {(style: string, centre: Pixel, reach: number) => SVGElement} */
export const cross = (style, at, reach) => lines(style, [reach, -reach].map((down) => [shifted(at, -reach, -down), shifted(at, reach, down)]));

/** `at` is where it would best be. labels.js may move it. @type {(style: string, at: Pixel, text: string) => SVGElement} */
export const label = (style, [x, y], text) =>
  svg("text", { class: `label ${style}`, x, y }, text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text);

/** @type {(at: Pixel, right: number, down: number) => Pixel} */
export const shifted = ([x, y], right, down) => [x + right, y + down];

/**
 * Something to drag, by pointer or by keys.
 * @param {string} name
 * @param {string} style
 * @param {SVGElement[]} parts
 */
export const draggable = (name, style, parts) =>
  svg("g", { class: `handle ${style}`, "data-handle": name, tabindex: 0, role: "button", "aria-label": name }, ...parts);
