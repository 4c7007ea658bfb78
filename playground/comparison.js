// The table of every strategy's answer to one request.

/** @import { Analysis } from "./analysis.js" */
import { byId, html } from "./dom.js";
import { formatEnum, formatSeconds } from "./format.js";
import { HIT, scalar } from "./messages.js";

/** @param {Analysis | undefined} analysis */
export function showComparison(analysis) {
  const strategies = analysis?.strategies ?? [];
  // A long shot, or a handicapped miss, is no surer by another strategy.
  const hitStyle = analysis?.grade.style === "unsure" ? "unsure" : "hit";
  const most = Math.max(1, ...strategies.map(({ result }) => scalar(result.response?.iterations)));
  const rows = strategies.map(({ strategy, result: { response, error } }) => {
    const name = html("th", { scope: "row" }, formatEnum(strategy));
    if (!response) {
      const reason = error?.message ?? "";
      const gist = /does not go with [\w.]+/.exec(reason)?.[0] ?? reason;
      return html("tr", {}, name, html("td", { colspan: 3, class: "refused", title: reason }, gist));
    }
    const iterations = scalar(response.iterations);
    return html(
      "tr",
      {},
      name,
      html("td", { class: response.outcome === HIT ? hitStyle : "miss" }, formatEnum(response.outcome)),
      html("td", {}, formatSeconds(scalar(response.shot.flightTime))),
      html("td", {}, String(iterations), html("progress", { max: most, value: iterations, "aria-hidden": "true" })),
    );
  });
  byId("comparison", HTMLElement).replaceChildren(...rows);
}
