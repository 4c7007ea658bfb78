// The outline of a solid in one view.

/** @import { Solid } from "./messages.js" */
/** @import { Pixel, Projection } from "./projection.js" */
/** @import { Vec } from "./vec.js" */
import { solidOf } from "./bodies.js";
import { shifted } from "./shapes.js";

/** A long wall is labelled near its end, away from what happens along it. */
const LABEL_INDENT_PIXELS = 26;

/**
 * @param {Projection} projection
 * @param {Solid} solid
 * @param {(point: Vec) => Vec} toWorld
 */
export function outlineOf(projection, solid, toWorld) {
  const { points, radius } = solidOf(solid);
  const pixels = points.map((point) => projection.toPixel(toWorld(point)));
  const reach = radius * projection.camera.zoom;
  const rim = Array.from({ length: radius > 0 ? 48 : 1 }, (_, index) => (index * Math.PI) / 24);
  return convexHull(pixels.flatMap((at) => rim.map((turn) => shifted(at, reach * Math.cos(turn), reach * Math.sin(turn)))));
}

/** Just above an outline. @type {(outline: Pixel[]) => Pixel} */
export function labelPlace(outline) {
  const across = outline.map(([x]) => x);
  const [left, right] = [Math.min(...across), Math.max(...across)];
  return [Math.max((left + right) / 2, right - LABEL_INDENT_PIXELS), Math.min(...outline.map(([, y]) => y)) - 8];
}

/** Andrew's monotone chain. @param {Pixel[]} pixels */
export function convexHull(pixels) {
  /** @type {(a: Pixel | undefined, b: Pixel | undefined, c: Pixel) => boolean} */
  const dented = (a, b, c) => !!a && !!b && (b[0] - a[0]) * (c[1] - a[1]) <= (b[1] - a[1]) * (c[0] - a[0]);
  const sorted = [...pixels].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, [...sorted].reverse()].flatMap((side) => {
    /** @type {Pixel[]} */
    const chain = [];
    for (const pixel of side) {
      while (dented(chain.at(-2), chain.at(-1), pixel)) chain.pop();
      chain.push(pixel);
    }
    return chain.slice(0, -1);
  });
}
