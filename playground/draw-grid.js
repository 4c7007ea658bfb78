// A view's grid, its scale and the names of its axes.

/** @import { Projection } from "./projection.js" */
import { formatNumber, roundUp } from "./format.js";
import { axisName } from "./frame.js";
import { label, polyline } from "./shapes.js";
import { ZERO, scale } from "./vec.js";

const SMALLEST_CELL_PIXELS = 44;

/** @param {Projection} projection */
export function drawGrid(projection) {
  const { width, height, right, up, camera } = projection;
  const cell = roundUp(SMALLEST_CELL_PIXELS / camera.zoom);
  const pixels = cell * camera.zoom;
  const [originX, originY] = projection.toPixel(ZERO);
  /** @type {(origin: number, size: number) => number[]} */
  const lines = (origin, size) =>
    Array.from({ length: Math.ceil(size / pixels) + 2 }, (_, index) => (origin % pixels) + index * pixels);
  const base = height - 14;
  // A game whose y runs down the screen draws its axes so.
  const pointsDown = camera.frame.is2d && up[1] < 0;
  const [corner, tip] = pointsDown ? [base - 34, base - 10] : [base, base - 24];
  return [
    ...lines(originX, width).map((x) => polyline("grid", [[x, 0], [x, height]])),
    ...lines(originY, height).map((y) => polyline("grid", [[0, y], [width, y]])),
    polyline("ruler", [[16, tip], [16, corner], [40, corner]]),
    label("fixed", [16, pointsDown ? tip + 14 : tip - 6], axisName(pointsDown ? scale(up, -1) : up)),
    label("fixed", [54, corner + 4], axisName(right)),
    polyline("ruler", [[width - 16 - pixels, base - 5], [width - 16 - pixels, base], [width - 16, base], [width - 16, base - 5]]),
    label("fixed", [width - 16 - pixels / 2, base - 6], formatNumber(cell)),
  ];
}
