// What a person does on the page, and what they read from it.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { settled } from "./harness.js";

/** @typedef {{x: number, y: number}} Pixel */

export class Driver {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} name */
  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await settled(this.page);
  }

  /**
   * Submits the dialog, and returns what it says is wrong: nothing, if it loaded the request.
   * @param {object | string} request
   */
  async tryPaste(request) {
    const { page } = this;
    if (!(await page.isVisible("dialog"))) await this.click("Paste a request");
    await page.fill("#paste-text", typeof request === "string" ? request : JSON.stringify(request));
    await page.click("#paste-load");
    await page.locator("dialog:not([open]), #paste-problem:not(:empty)").waitFor({ state: "attached" });
    await settled(page);
    return this.text("#paste-problem");
  }

  /** @param {object | string} request */
  async paste(request) {
    const problem = await this.tryPaste(request);
    if (problem) throw new Error(problem);
  }

  /** @type {(name: string, value: string) => Promise<void>} */
  async type(name, value) {
    await this.page.getByRole("spinbutton", { name }).fill(value);
    await settled(this.page);
  }

  /** @type {(name: string, option: string) => Promise<void>} */
  async select(name, option) {
    await this.page.getByRole("combobox", { name }).selectOption(option);
    await settled(this.page);
  }

  /** @param {string} keys */
  async press(keys) {
    await this.page.keyboard.press(keys);
    await settled(this.page);
  }

  /** Follows a link to the page, as if in a new tab. @param {string} address */
  async open(address) {
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await settled(this.page);
  }

  async reload() {
    await this.page.reload();
    await settled(this.page);
  }

  /** The bounds of an element, on the page. @param {string} selector */
  async box(selector) {
    const box = await this.page.locator(selector).boundingBox();
    assert.ok(box, `${selector} is not shown`);
    return box;
  }

  /** The middle of a handle, on the page. @type {(view: string, handle: string) => Promise<Pixel>} */
  async place(view, handle) {
    const { x, y, width, height } = await this.box(`#${view} [data-handle="${handle}"] .body`);
    return { x: x + width / 2, y: y + height / 2 };
  }

  /** @type {(view: string, handle: string, right: number, down: number) => Promise<void>} */
  async drag(view, handle, right, down) {
    const { mouse } = this.page;
    const { x, y } = await this.place(view, handle);
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(x + right, y + down, { steps: 3 });
    await mouse.up();
    await settled(this.page);
  }

  /** The centre and radius of a circle, in its view's pixels. @param {string} selector */
  circle(selector) {
    return this.page.locator(selector).evaluate((/** @type {SVGCircleElement} */ { cx, cy, r }) => ({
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
    return this.page.locator(selector).evaluate((/** @type {SVGGraphicsElement} */ shape) => {
      const { x, y, width, height } = shape.getBBox();
      return { x: x + width / 2, y: y + height / 2, width, height };
    });
  }

  /**
   * The first and last points of a line, in its view's pixels.
   * @param {string} selector
   * @returns {Promise<Pixel[]>}
   */
  async ends(selector) {
    const points = await this.points(selector);
    return [points[0], points[points.length - 1]];
  }

  /** Every point of a line, in its view's pixels. @param {string} selector */
  points(selector) {
    return this.page.locator(selector).evaluate((/** @type {SVGPolylineElement} */ { points }) => [...points].map(({ x, y }) => ({ x, y })));
  }

  /** @type {(selector: string, property: string) => Promise<string>} */
  style(selector, property) {
    return this.page.locator(selector).evaluate((shape, name) => getComputedStyle(shape).getPropertyValue(name), property);
  }

  /** @param {string} selector */
  strokeColour(selector) {
    return this.style(selector, "stroke");
  }

  /** @param {string} selector */
  count(selector) {
    return this.page.locator(selector).count();
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.page.textContent(selector)) ?? "";
  }

  outcome() {
    return this.text("#outcome");
  }

  reason() {
    return this.text("#reason");
  }

  /** The numbers in one row of the answer. @param {string} name */
  async figure(name) {
    const text = await this.text(`dt:text-is("${name}") + dd`);
    return text.split(",").map(parseFloat);
  }

  /** As the page shows it, while its format is JSON. */
  async request() {
    return JSON.parse(await this.text("#snippet"));
  }

  /** The server's own answer to a request. @param {object} request */
  async ask(request) {
    const reply = await this.page.request.post(new URL("/leadshot.v1.AimService/Intercept", this.page.url()).href, { data: request });
    assert.ok(reply.ok(), await reply.text());
    return reply.json();
  }

  /** Returns what is then on the clipboard. @param {string} format */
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
