// Turns the pointer and the keys in a view into drags, pans and zooms.

/** @import { Camera } from "./camera.js" */
/** @import { Drag } from "./handles.js" */
/** @import { Pixel, Projection } from "./projection.js" */
import { zoomed } from "./camera.js";
import { subtract, zip } from "./vec.js";

/**
 * @typedef {object} Editor
 * @property {(name: string) => Drag | undefined} grab
 * @property {(name: string | undefined) => void} choose
 * @property {(camera: Camera) => void} look
 */

/** @type {Record<string, Pixel>} */
const ARROW_KEYS = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -8], ArrowDown: [0, 8] };
/** A press that moves less than this is a click. */
const CLICK_PIXELS = 3;
const ZOOM_A_WHEEL_PIXEL = 0.0015;
const WHEEL_PIXELS_A_LINE = 30;

/** @param {EventTarget | null} element */
export const handleName = (element) =>
  (element instanceof Element && element.closest("[data-handle]")?.getAttribute("data-handle")) || undefined;

/**
 * In whole steps of a power of ten finer than a pixel, which keeps the request's numbers short.
 * @param {Projection} projection
 * @param {Pixel} pixels
 */
function snappedOffset(projection, pixels) {
  const size = 10 ** Math.floor(Math.log10(1 / projection.camera.zoom));
  return zip(projection.offsetInWorld(pixels), [size, size, size], (part, step) => Math.round(part / step) * step);
}

/**
 * @param {SVGSVGElement} element
 * @param {() => Projection} project
 * @param {Editor} editor
 */
export function listenForGestures(element, project, editor) {
  /** @type {((event: PointerEvent) => void) | undefined} */
  let follow;

  element.addEventListener("pointerdown", (down) => {
    if (down.button !== 0 || !down.isPrimary) return;
    const projection = project();
    const { camera } = projection;
    const name = handleName(down.target);
    const drag = name === undefined ? undefined : editor.grab(name);
    editor.choose(name);
    let isDrag = false;
    follow = (event) => {
      /** @type {Pixel} */
      const moved = [event.clientX - down.clientX, event.clientY - down.clientY];
      isDrag ||= Math.hypot(...moved) >= CLICK_PIXELS;
      if (!isDrag) return;
      if (drag) drag(snappedOffset(projection, moved));
      else editor.look({ ...camera, centre: subtract(camera.centre, projection.offsetInWorld(moved)) });
    };
    // The view, not the handle: each redraw replaces the handles.
    element.setPointerCapture(down.pointerId);
  });
  element.addEventListener("pointermove", (event) => event.isPrimary && follow?.(event));
  element.addEventListener("lostpointercapture", () => (follow = undefined));

  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    const projection = project();
    const { left, top } = element.getBoundingClientRect();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_PIXELS_A_LINE);
    const anchor = projection.toWorld([event.clientX - left, event.clientY - top]);
    editor.look(zoomed(projection.camera, anchor, Math.exp(-pixels * ZOOM_A_WHEEL_PIXEL)));
  }, { passive: false });

  element.addEventListener("keydown", (event) => {
    const name = handleName(event.target);
    const step = ARROW_KEYS[event.key];
    if (name === undefined || !step) return;
    editor.grab(name)?.(snappedOffset(project(), step));
    event.preventDefault();
  });
  // Not on focus, which a redraw hands on to whichever obstacle takes a deleted one's place.
  element.addEventListener("keyup", (event) => event.key === "Tab" && editor.choose(handleName(event.target)));
}
