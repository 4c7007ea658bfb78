// The form for the fields that are typed or chosen rather than dragged.

/** @import { InterceptRequest, Scalar } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { shooterPosition, targetPosition } from "./bodies.js";
import { byId, html } from "./dom.js";
import { formatEnum, roundUp } from "./format.js";
import { ARCS, LAUNCHES, STRATEGIES, launchOf, scalar } from "./messages.js";
import { distance, length, scale, toMessage, tryNormalize, vec } from "./vec.js";

const LAUNCH_NAMES = {
  speed: "Muzzle speed",
  flightTime: "Flight time",
  apexHeight: "Apex height",
  elevation: "Elevation",
  minSpeed: "Least speed",
  hitscan: "Hitscan",
};

/**
 * Builds the form, whose fields then edit `request` in place.
 * @param {InterceptRequest} request
 * @param {Vec} up
 * @param {() => void} onEdit
 */
export function showSettings(request, up, onEdit) {
  const { target, projectile } = request;
  const range = distance(shooterPosition(request), targetPosition(request)) || 1;
  const down = tryNormalize(vec(projectile.gravity)) ?? scale(up, -1);
  const gravity = length(vec(projectile.gravity));
  const setGravity = (/** @type {number} */ value) => {
    if (value === 0) delete projectile.gravity;
    else projectile.gravity = toMessage(scale(down, value));
  };
  const form = byId("settings", HTMLElement);
  form.oninput = onEdit;
  form.replaceChildren(
    html("h2", {}, "Projectile"),
    ...launchFields(request, range),
    numberField("Gravity", gravity, range / 2, setGravity),
    numberField("Linear drag", projectile.linearDrag, 1, (value) => (projectile.linearDrag = value)),
    numberField("Lifetime", projectile.lifetime, 10, (value) => (projectile.lifetime = value)),
    ...splashFields(request, range),
    html("h2", {}, "Shooter"),
    numberField("Delay", request.shooter?.delay, 2, (value) => ((request.shooter ??= {}).delay = value)),
    numberField("Least range", request.minRange, range, (value) => (request.minRange = value)),
    enumField("Arc", ARCS, "Earliest clear", request.arc, (value) => (request.arc = value)),
    enumField("Strategy", STRATEGIES, "Server's choice", request.strategy, (value) => (request.strategy = value)),
    html("h2", {}, "Target"),
    numberField("Radius", target.radius, range / 20, (value) => (target.radius = value)),
    motionField(request, up),
  );
}

/**
 * @param {InterceptRequest} request
 * @param {number} range From the shooter to the target, which sets the size of a first guess.
 */
function launchFields({ projectile }, range) {
  const remembered = { speed: roundUp(range), flightTime: 2, apexHeight: roundUp(range / 5), elevation: 45, ...projectile };
  const amount = html("div");
  const choose = (/** @type {typeof LAUNCHES[number]} */ launch) => {
    for (const other of LAUNCHES) if (other !== launch) delete projectile[other];
    if (launch === "minSpeed" || launch === "hitscan") {
      projectile[launch] = true;
      return amount.replaceChildren();
    }
    projectile[launch] = remembered[launch];
    const set = (/** @type {number} */ value) => (projectile[launch] = remembered[launch] = value);
    amount.replaceChildren(numberField(LAUNCH_NAMES[launch], remembered[launch], range, set));
  };
  const current = launchOf(projectile);
  choose(current);
  const names = LAUNCHES.map((launch) => LAUNCH_NAMES[launch]);
  return [choiceField("Launch", names, LAUNCHES.indexOf(current), (index) => choose(LAUNCHES[index] ?? current)), amount];
}

/**
 * A radius of zero takes the splash out of the request, and a later one brings back its other fields.
 * @param {InterceptRequest} request
 * @param {number} range
 */
function splashFields({ projectile }, range) {
  const splash = projectile.splash ?? {};
  const aim = choiceField("Aim for", ["Most damage", "A floor or wall"], splash.preferSurface ? 1 : 0, (index) => {
    splash.preferSurface = index === 1 || undefined;
  });
  aim.hidden = !projectile.splash;
  const setRadius = (/** @type {number} */ value) => {
    splash.radius = value;
    projectile.splash = value === 0 ? undefined : splash;
    aim.hidden = !projectile.splash;
  };
  return [numberField("Splash radius", splash.radius, range / 4, setRadius), aim];
}

/**
 * Offers the request's own motion, a steady one and a walker.
 * @param {InterceptRequest} request
 * @param {Vec} up
 */
function motionField(request, up) {
  const { target } = request;
  const kinds = /** @type {const} */ (["walker", "acceleration", "turn", "route", "history"]);
  const own = kinds.find((kind) => kind in target);
  // Neither has a velocity to fall back on.
  if (own === "route" || own === "history") return choiceField("Motion", [formatEnum(own.toUpperCase())], 0, () => {});
  const motions = [
    { name: "Steady", fields: {} },
    { name: "Walker", fields: { walker: target.walker ?? { up: toMessage(up) } } },
    ...(own && own !== "walker" ? [{ name: formatEnum(own.toUpperCase()), fields: { [own]: target[own] } }] : []),
  ];
  return choiceField("Motion", motions.map(({ name }) => name), own ? motions.length - 1 : 0, (index) => {
    for (const kind of kinds) delete target[kind];
    Object.assign(target, motions[index]?.fields);
  });
}

/**
 * A box for any value, and a slider for those near the first.
 * @param {string} name
 * @param {Scalar | undefined} field
 * @param {number} usualMost The slider's end if the field starts at zero.
 * @param {(value: number) => void} set
 */
function numberField(name, field, usualMost, set) {
  const value = scalar(field);
  const max = roundUp(2 * Math.abs(value) || usualMost);
  const box = html("input", { type: "number", step: "any", value });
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
function enumField(name, values, unspecified, field, set) {
  const chosen = typeof field === "string" ? values.indexOf(field) : scalar(field);
  return choiceField(name, [unspecified, ...values.slice(1).map(formatEnum)], chosen, (index) => set(values[index]));
}

/**
 * @param {string} name
 * @param {string[]} options
 * @param {number} chosen
 * @param {(index: number) => void} set
 */
function choiceField(name, options, chosen, set) {
  const select = html("select", { "aria-label": name }, ...options.map((option) => html("option", {}, option)));
  select.selectedIndex = chosen;
  select.disabled = options.length === 1;
  select.addEventListener("input", () => set(select.selectedIndex));
  return html("label", {}, name, select);
}
