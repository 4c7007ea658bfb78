// Numbers and names as a person reads them.

/** @import { Vec } from "./vec.js" */

/** Four significant digits, but every digit of a whole part. @param {number} value */
export const formatNumber = (value) => String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));

/** @param {number} value */
export const formatSeconds = (value) => `${formatNumber(value)} s`;

/** @param {number} value */
export const formatDegrees = (value) => `${formatLength(value)}°`;

/** Rounding never makes a chance look certain, or hopeless. @param {number} share */
export function formatPercent(share) {
  const percent = Math.round(100 * share);
  return percent >= 100 ? ">99%" : percent < 1 && share > 0 ? "<1%" : `${percent}%`;
}

/** A solver's residue, such as 7e-15, reads as 0. @param {number} value */
export const formatLength = (value) => formatNumber(Number(value.toFixed(4)));

/** @param {Vec} vector */
export const formatVector = (vector) => vector.map(formatLength).join(", ");

/** "STRATEGY_STEP_HALVING" becomes "Step halving". @param {string} value */
export function formatEnum(value) {
  const words = value.replace(/^(OUTCOME|STRATEGY|ARC_CHOICE)_/, "").replaceAll("_", " ");
  return words.charAt(0) + words.slice(1).toLowerCase();
}

/** The least of 1, 2, 5, 10, 20 and so on, at any scale, that is not below `value`. @param {number} value */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}

/** With a key before it, this fits the panel that shows the request. */
const LINE_LENGTH = 42;

/**
 * Indented JSON that keeps vectors, lists of numbers and whatever is short on one line.
 * @param {unknown} value
 * @returns {string}
 */
export function formatJson(value, indent = "") {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const given = Object.entries(value).filter(([, item]) => item !== undefined);
  const items = given.map(
    ([key, item]) => (Array.isArray(value) ? "" : `${JSON.stringify(key)}: `) + formatJson(item, `${indent}  `),
  );
  const line = `${open}${items.join(", ")}${close}`;
  const isNumbers = given.every(([key, item]) => typeof item === "number" && /^([xyzw]|\d+)$/.test(key));
  if (indent.length + line.length <= LINE_LENGTH || isNumbers) return line;
  return `${open}\n${items.map((item) => `${indent}  ${item}`).join(",\n")}\n${indent}${close}`;
}
