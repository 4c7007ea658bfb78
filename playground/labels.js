// Moves a view's labels off each other, off its marks and into its bounds. One that finds no room is left out.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** From the most needed to the least. The first kind never moves. */
const RANKS = [".fixed", ".verdict", ".shooter, .target", ".miss, .blocking > *", "*"];
/** Circles that no label should cover. */
const MARKS = ".handle:not(.obstacle) circle.grip, circle.impact, circle.contact, circle.launch";
/** A line's extent about its baseline, and the room beside it, in pixels. */
const [ASCENT, DESCENT, PADDING] = [12, 4, 3];
/** The view's own title. @type {Box} */
const TITLE = { left: 0, top: 0, right: 56, bottom: 28 };

/** Moves to try, the shortest first: across in label widths, and down in pixels. */
const MOVES = [0, -0.3, 0.3, -0.65, 0.65, -1, 1]
  .flatMap((across) => [0, -8, 8, -17, 17, -26, 26, -34, 34, -48, 48].map((down) => ({ across, down })))
  .sort((a, b) => Math.hypot(50 * a.across, a.down) - Math.hypot(50 * b.across, b.down));

/** How many of the nearest free places are tried for one that is also clear of the shot. */
const NEAR_MOVES = 12;

const ruler = document.createElement("canvas").getContext("2d");

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @type {(element: Element, name: string) => number} */
const number = (element, name) => Number(element.getAttribute(name));

/**
 * @param {SVGSVGElement} view
 * @param {{width: number, height: number}} size
 */
export function spreadLabels(view, { width, height }) {
  const rankOf = (/** @type {Element} */ label) => RANKS.findIndex((selector) => label.matches(selector));
  const labels = [...view.querySelectorAll(".label")].sort((a, b) => rankOf(a) - rankOf(b));
  if (!ruler || !labels[0]) return;
  const { fontSize, fontFamily } = getComputedStyle(labels[0]);
  ruler.font = `${fontSize} ${fontFamily}`;
  const marks = [...view.querySelectorAll(MARKS)].map((mark) => {
    const [x, y, radius] = [number(mark, "cx"), number(mark, "cy"), number(mark, "r")];
    return { left: x - radius, top: y - radius, right: x + radius, bottom: y + radius };
  });
  const shot = view.querySelector(".shot:not(.other)");
  const line = (shot instanceof SVGPolylineElement ? [...shot.points] : []).map(({ x, y }) => ({ left: x, top: y, right: x, bottom: y }));
  const taken = [TITLE, ...marks];
  for (const label of labels) {
    const [x, y, half] = [number(label, "x"), number(label, "y"), ruler.measureText(label.textContent ?? "").width / 2 + PADDING];
    /** @type {(move: {across: number, down: number}) => Box} */
    const moved = ({ across, down }) => {
      const middle = x + 2 * half * across;
      return { left: middle - half, top: y + down - ASCENT, right: middle + half, bottom: y + down + DESCENT };
    };
    const isFree = (/** @type {Box} */ box) =>
      box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height && !taken.some((other) => overlap(box, other));
    const free = MOVES.map(moved).filter((box, index) => (rankOf(label) === 0 ? index === 0 : isFree(box)));
    // Covering the shot is better than being far from what it names.
    const box = free.slice(0, NEAR_MOVES).find((box) => !line.some((point) => overlap(box, point))) ?? free[0];
    if (!box) {
      label.remove();
      continue;
    }
    taken.push(box);
    label.setAttribute("x", String(box.left + half));
    label.setAttribute("y", String(box.top + ASCENT));
  }
}
