// Between the world and one view's pixels.

/** @import { Camera } from "./camera.js" */
/** @import { Vec } from "./vec.js" */
import { add, dot, scale, subtract } from "./vec.js";

/** @typedef {[number, number]} Pixel From the view's top left. */

export class Projection {
  /**
   * @param {Camera} camera
   * @param {boolean} isTop Whether it looks down, or from the side.
   * @param {{width: number, height: number}} size
   */
  constructor(camera, isTop, { width, height }) {
    this.camera = camera;
    this.right = camera.frame.right;
    this.up = isTop ? camera.frame.away : camera.frame.up;
    this.isTop = isTop;
    this.width = width;
    this.height = height;
  }

  /** @type {(offset: Vec) => Pixel} */
  offsetInPixels = (offset) => [dot(offset, this.right) * this.camera.zoom, -dot(offset, this.up) * this.camera.zoom];

  /** @type {(pixels: Pixel) => Vec} */
  offsetInWorld = ([x, y]) => add(scale(this.right, x / this.camera.zoom), scale(this.up, -y / this.camera.zoom));

  /** @type {(point: Vec) => Pixel} */
  toPixel = (point) => {
    const [x, y] = this.offsetInPixels(subtract(point, this.camera.centre));
    return [this.width / 2 + x, this.height / 2 + y];
  };

  /** At the depth of the camera's centre. @type {(pixel: Pixel) => Vec} */
  toWorld = ([x, y]) => add(this.camera.centre, this.offsetInWorld([x - this.width / 2, y - this.height / 2]));

  /** The share of a unit vector's length that the view shows. @type {(unit: Vec) => number} */
  foreshortening = (unit) => Math.hypot(dot(unit, this.right), dot(unit, this.up));
}
