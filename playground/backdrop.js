// Paints the level and terrain that lie behind a view's cut, lighter where they are nearer.
//
// It fills a z-buffer itself: a level's triangles cannot be sorted back to front, and WebGL may be missing.

/** @import { Cut } from "./cut.js" */
/** @import { Projection } from "./projection.js" */
/** @import { Triangle } from "./scenery.js" */
/** @import { Vec } from "./vec.js" */
import { depthOf } from "./cut.js";
import { ZERO, add, cross, dot, scale, subtract, tryNormalize } from "./vec.js";

const COLOUR = [132, 158, 204];
/** The opacity of a lit face at the cut, out of 255. It is low, so that the lines over it stay clear. */
const STRONGEST = 105;
/** A face this far behind the cut is half as strong. */
const FADE_PIXELS = 140;
/** The share of the light that reaches every face. */
const AMBIENT = 0.25;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Projection} projection
 * @param {Cut} cut
 * @param {{triangles: Triangle[], isWhole: boolean}[]} groups One that is whole is painted in front of the cut too.
 */
export function paintBackdrop(canvas, projection, cut, groups) {
  const { width, height, right, up, camera } = projection;
  canvas.hidden = groups.length === 0 || width * height === 0;
  if (canvas.hidden) return;
  const image = new ImageData(width, height);
  const depths = new Float32Array(width * height).fill(Infinity);
  // From the viewer's upper left, as on a relief map.
  const light = tryNormalize(add(cross(right, up), subtract(scale(up, 0.8), scale(right, 0.6)))) ?? ZERO;
  /** @type {(point: Vec) => Vec} */
  const project = (point) => [...projection.toPixel(point), depthOf(cut, point) * camera.zoom];
  for (const { triangles, isWhole } of groups) {
    for (const [a, b, c] of triangles) {
      const normal = tryNormalize(cross(subtract(b, a), subtract(c, a))) ?? ZERO;
      const strength = STRONGEST * (AMBIENT + (1 - AMBIENT) * dot(normal, light) ** 2);
      rasterize([project(a), project(b), project(c)], image, depths, isWhole ? -Infinity : 0, strength);
    }
  }
  const [red = 0, green = 0, blue = 0] = COLOUR;
  for (let at = 0; at < image.data.length; at += 4) {
    image.data[at] = red;
    image.data[at + 1] = green;
    image.data[at + 2] = blue;
  }
  Object.assign(canvas, { width, height }).getContext("2d")?.putImageData(image, 0, 0);
}

/**
 * Scanline by scanline, sets the opacity of each pixel at which the triangle is the nearest yet.
 * @param {Triangle} corners In pixels: across, down and deep.
 * @param {ImageData} image
 * @param {Float32Array} depths
 * @param {number} leastDepth
 * @param {number} strength
 */
function rasterize(corners, { width, height, data }, depths, leastDepth, strength) {
  const [top, middle, bottom] = corners.sort((one, other) => one[1] - other[1]);
  const [across, down, deep] = cross(subtract(middle, top), subtract(bottom, top));
  if (deep === 0) return;
  /** @type {(from: Vec, to: Vec, y: number) => number} */
  const edgeAt = (from, to, y) => from[0] + ((to[0] - from[0]) * (y - from[1])) / (to[1] - from[1]);
  for (let y = Math.max(Math.ceil(top[1]), 0); y < Math.min(bottom[1], height); y += 1) {
    const long = edgeAt(top, bottom, y);
    const short = y < middle[1] ? edgeAt(top, middle, y) : edgeAt(middle, bottom, y);
    const end = Math.min(Math.max(long, short), width);
    for (let x = Math.max(Math.ceil(Math.min(long, short)), 0); x < end; x += 1) {
      const depth = top[2] - (across * (x - top[0]) + down * (y - top[1])) / deep;
      const at = y * width + x;
      if (depth < leastDepth || depth >= (depths[at] ?? 0)) continue;
      depths[at] = depth;
      data[4 * at + 3] = strength / (1 + Math.max(depth, -FADE_PIXELS / 3) / FADE_PIXELS);
    }
  }
}
