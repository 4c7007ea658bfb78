// The outline of a solid in one view.

/** @import { Solid } from "./messages.js" */
/** @import { Pixel, Projection } from "./projection.js" */
/** @import { Vec } from "./vec.js" */
import { solidOf } from "./bodies.js";
import { shifted } from "./shapes.js";
import { add } from "./vec.js";

/**
 * @param {Projection} projection
 * @param {Solid} solid
 * @param {Vec} offset
 */
export function outlineOf(projection, solid, offset) {
  const { points, radius } = solidOf(solid);
  const pixels = points.map((point) => projection.toPixel(add(point, offset)));
  const reach = radius * projection.camera.zoom;
  const rim = Array.from({ length: radius > 0 ? 48 : 1 }, (_, index) => (index * Math.PI) / 24);
  return convexHull(pixels.flatMap((at) => rim.map((turn) => shifted(at, reach * Math.cos(turn), reach * Math.sin(turn)))));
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
