// The kinds of field that the settings are made of.

/** @import { Scalar } from "./messages.js" */
import { html } from "./dom.js";
import { formatEnum, roundUp } from "./format.js";
import { enumName, scalar } from "./messages.js";

/**
 * A box for any value, and a slider for those near the first.
 * @param {string} name
 * @param {Scalar | undefined} field
 * @param {number} usualMost The slider's end if the field starts at zero.
 * @param {(value: number) => void} set
 */
export function numberField(name, field, usualMost, set) {
  const value = scalar(field);
  const max = roundUp(2 * Math.abs(value) || usualMost);
  const box = html("input", { type: "number", step: "any", value, "aria-label": name });
  const slider = html("input", { type: "range", max, step: (max / 200).toPrecision(3), value, "aria-label": `${name} slider` });
  for (const [source, mirror] of /** @type {const} */ ([[box, slider], [slider, box]])) {
    source.addEventListener("input", (event) => {
      if (!Number.isFinite(source.valueAsNumber)) return event.stopPropagation();
      mirror.value = source.value;
      set(source.valueAsNumber);
    });
  }
  return html("div", {}, html("label", {}, name, box), slider);
}

/**
 * @param {string} name
 * @param {string[]} values In the order of their numbers.
 * @param {string} unspecified What to call the first.
 * @param {string | number | undefined} field
 * @param {(value: string | undefined) => void} set
 */
export function enumField(name, values, unspecified, field, set) {
  const options = [unspecified, ...values.slice(1).map(formatEnum)];
  return choiceField(name, options, values.indexOf(enumName(values, field)), (index) => set(index > 0 ? values[index] : undefined));
}

/**
 * @param {string} name
 * @param {string[]} options
 * @param {number} chosen
 * @param {(index: number) => void} set
 */
export function choiceField(name, options, chosen, set) {
  const select = html("select", { "aria-label": name }, ...options.map((option) => html("option", {}, option)));
  select.selectedIndex = chosen;
  select.disabled = options.length === 1;
  select.addEventListener("input", () => set(select.selectedIndex));
  return html("label", {}, name, select);
}
