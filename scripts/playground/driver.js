// What a person does on the page, and what they read from it.

import { settled } from "./harness.js";

export class Driver {
  constructor(page) {
    this.page = page;
  }

  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await settled(this.page);
  }

  /** Submits the dialog, and returns what it says is wrong: nothing, if it loaded the request. */
  async tryPaste(request) {
    const { page } = this;
    if (!(await page.isVisible("dialog"))) await this.click("Paste a request");
    await page.fill("#paste-text", typeof request === "string" ? request : JSON.stringify(request));
    await this.click("Solve it");
    await page.locator("dialog:not([open]), #paste-problem:not(:empty)").waitFor({ state: "attached" });
    await settled(page);
    return page.textContent("#paste-problem");
  }

  async paste(request) {
    const problem = await this.tryPaste(request);
    if (problem) throw new Error(problem);
  }

  /** The middle of a handle, on the page. */
  async place(view, handle) {
    const { x, y, width, height } = await this.page.locator(`#${view} [data-handle="${handle}"] .body`).boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  }

  async drag(view, handle, right, down) {
    const { mouse } = this.page;
    const { x, y } = await this.place(view, handle);
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + right, y + down, { steps: 3 });
    await mouse.up();
    await settled(this.page);
  }

  /** The centre and radius of a circle, in its view's pixels. */
  circle(selector) {
    return this.page.locator(selector).evaluate(({ cx, cy, r }) => ({
      x: cx.baseVal.value,
      y: cy.baseVal.value,
      radius: r.baseVal.value,
    }));
  }

  /**
   * The bounds of a shape, in its view's pixels.
   * @param {string} selector
   * @returns {Promise<{x: number, y: number, width: number, height: number}>} With x and y at its middle.
   */
  bounds(selector) {
    return this.page.locator(selector).evaluate((shape) => {
      const { x, y, width, height } = shape.getBBox();
      return { x: x + width / 2, y: y + height / 2, width, height };
    });
  }

  /**
   * The first and last points of a line, in its view's pixels.
   * @param {string} selector
   * @returns {Promise<{x: number, y: number}[]>}
   */
  ends(selector) {
    return this.page.locator(selector).evaluate(({ points }) => [points[0], points[points.length - 1]].map(({ x, y }) => ({ x, y })));
  }

  /** @param {string} selector @returns {Promise<string>} */
  strokeColour(selector) {
    return this.page.locator(selector).evaluate((shape) => shape.ownerDocument.defaultView.getComputedStyle(shape).stroke);
  }

  outcome() {
    return this.page.textContent("#outcome");
  }

  reason() {
    return this.page.textContent("#reason");
  }

  /** The numbers in one row of the answer. */
  async figure(name) {
    const text = await this.page.textContent(`dt:text-is("${name}") + dd`);
    return text.split(",").map(parseFloat);
  }

  /** As the page shows it, while its format is JSON. */
  async request() {
    return JSON.parse(await this.page.textContent("#snippet"));
  }

  /** Returns what is then on the clipboard. */
  async copy(format) {
    await this.click(format);
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.page.click("#copy");
    for (;;) {
      const text = await this.page.evaluate(() => navigator.clipboard.readText());
      if (text) return text;
    }
  }
}
