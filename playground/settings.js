// The form for the fields that are typed or chosen rather than dragged.

/** @import { Frame } from "./frame.js" */
/** @import { InterceptRequest, Projectile, Target } from "./messages.js" */
/** @import { Vec } from "./vec.js" */
import { shooterPosition, targetPosition } from "./bodies.js";
import { byId, html } from "./dom.js";
import { choiceField, enumField, numberField } from "./fields.js";
import { formatEnum, roundUp } from "./format.js";
import { allows, changeLaunch, takesAim } from "./launches.js";
import { ARCS, LAUNCHES, STRATEGIES, launchOf, scalar, topSpeedOf } from "./messages.js";
import { AXES, distance, dot, length, scale, toMessage, tryNormalize, vec } from "./vec.js";

const LAUNCH_NAMES = {
  speed: "Muzzle speed",
  speedRange: "Speed range",
  flightTime: "Flight time",
  apexHeight: "Apex height",
  elevation: "Elevation",
  minSpeed: "Least speed",
  hitscan: "Hitscan",
};

/** Each projectile's values for the launches that it has had, so that going back to one restores it. @type {WeakMap<Projectile, Projectile>} */
const formerLaunches = new WeakMap();

/** The way that each projectile's gravity last pointed, which may be along no axis. @type {WeakMap<Projectile, Vec>} */
const formerDowns = new WeakMap();

/**
 * Builds the form, whose fields then edit `request` in place.
 * @param {InterceptRequest} request
 * @param {Frame} frame
 * @param {(change: {gesture?: unknown, notice?: string}) => void} onEdit
 */
export function showSettings(request, frame, onEdit) {
  const { shooter, target, projectile } = request;
  const { bounce, homing } = projectile;
  const turret = shooter?.turret;
  const range = distance(shooterPosition(request), targetPosition(request)) || 1;
  const down = downFor(projectile, frame);
  const setGravity = (/** @type {number} */ value) => {
    if (value === 0) delete projectile.gravity;
    else projectile.gravity = toMessage(scale(down, value));
  };
  const launch = launchOf(projectile);
  let notice = "";
  const fields = [
    html("h2", {}, "Projectile"),
    launchField(request, range, down, (text) => (notice = text)),
    ...launchAmounts(projectile, range),
    allows(launch, "gravity") && numberField("Gravity", length(vec(projectile.gravity)), range / 2, setGravity),
    allows(launch, "linearDrag") && numberField("Linear drag", projectile.linearDrag, 1, (value) => (projectile.linearDrag = value)),
    (projectile.stepping ?? projectile.maxSpeed) !== undefined &&
      numberField("Speed cap", projectile.maxSpeed, topSpeedOf(projectile) || range, (value) => (projectile.maxSpeed = value)),
    bounce && numberField("Restitution", bounce.restitution, 1, (value) => (bounce.restitution = value)),
    homing && numberField("Turn rate", homing.turnRate, 180, (value) => (homing.turnRate = value)),
    numberField("Lifetime", projectile.lifetime, 10, (value) => (projectile.lifetime = value)),
    ...splashFields(request, range),
    html("h2", {}, "Shooter"),
    turret && numberField("Yaw rate", turret.yawRate, 180, (value) => (turret.yawRate = value)),
    turret && numberField("Pitch rate", turret.pitchRate, 180, (value) => (turret.pitchRate = value)),
    numberField("Delay", shooter?.delay, 2, (value) => ((request.shooter ??= {}).delay = value)),
    numberField("Longest wait", shooter?.maxWait, 10, (value) => ((request.shooter ??= {}).maxWait = value || undefined)),
    numberField("Least range", request.minRange, range, (value) => (request.minRange = value)),
    !request.aim && enumField("Arc", ARCS, "Earliest clear", request.arc, (value) => (request.arc = value)),
    !request.aim && enumField("Strategy", STRATEGIES, "Automatic", request.strategy, (value) => (request.strategy = value)),
    target && html("h2", {}, "Target"),
    target && numberField("Radius", target.radius, range / 20, (value) => (target.radius = value)),
    target && motionField(target, projectile, frame),
  ];
  const form = byId("settings", HTMLElement);
  const focused = form.contains(document.activeElement) && document.activeElement?.ariaLabel;
  form.oninput = (event) => onEdit(event.target instanceof HTMLSelectElement ? { notice } : { gesture: event.target });
  form.replaceChildren(...fields.flatMap((field) => field || []));
  const successor = focused && form.querySelector(`[aria-label="${CSS.escape(focused)}"]`);
  if (successor instanceof HTMLElement) successor.focus();
}

/** Where gravity points, or will if it is added. @type {(projectile: Projectile, frame: Frame) => Vec} */
function downFor(projectile, { up }) {
  const given = tryNormalize(vec(projectile.gravity));
  if (given) formerDowns.set(projectile, given);
  const former = formerDowns.get(projectile);
  // The user may have turned the view since.
  return given ?? (former && dot(former, up) < -0.5 ? former : scale(up, -1));
}

/**
 * @param {InterceptRequest} request
 * @param {number} range From the shooter to the target, which sets the size of a first guess.
 * @param {Vec} down
 * @param {(notice: string) => void} tell
 */
function launchField(request, range, down, tell) {
  const { projectile } = request;
  const current = launchOf(projectile);
  // The others would drop the aim, and leave nothing to solve for.
  const launches = LAUNCHES.filter((launch) => request.target || takesAim(launch));
  return choiceField("Launch", launches.map((launch) => LAUNCH_NAMES[launch]), launches.indexOf(current), (index) => {
    const launch = launches[index] ?? current;
    const former = { ...formerLaunches.get(projectile), [current]: projectile[current] };
    formerLaunches.set(projectile, former);
    const speed = scalar(former.speed ?? former.speedRange?.max) || roundUp(range);
    const guesses = { speed, speedRange: { min: speed / 2, max: speed }, flightTime: 2, apexHeight: roundUp(range / 5), elevation: 45 };
    const value = { ...guesses, minSpeed: true, hitscan: true, ...former }[launch];
    const { dropped, addsGravity } = changeLaunch(request, launch, value, scale(down, roundUp(range / 5)));
    const sentences = [
      dropped.length > 0 && `Dropped what does not go with this launch: ${dropped.join(", ")}.`,
      addsGravity && "Added gravity, which this launch needs.",
    ];
    tell(sentences.filter(Boolean).join(" "));
  });
}

/**
 * @param {Projectile} projectile
 * @param {number} range
 */
function launchAmounts(projectile, range) {
  const launch = launchOf(projectile);
  if (launch === "minSpeed" || launch === "hitscan") return [];
  if (launch !== "speedRange") return [numberField(LAUNCH_NAMES[launch], projectile[launch], range, (value) => (projectile[launch] = value))];
  const speeds = projectile.speedRange ?? {};
  return [
    numberField("Slowest", speeds.min, range, (value) => (speeds.min = value)),
    numberField("Fastest", speeds.max, range, (value) => (speeds.max = value)),
  ];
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
 * @param {Target} target
 * @param {Projectile} projectile
 * @param {Frame} frame
 */
function motionField(target, projectile, { up, is2d }) {
  const plane = toMessage(AXES[2]);
  // A 2D game with no gravity is seen from above, and its walkers turn about z.
  const walker = !is2d ? { up: toMessage(up) } : projectile.gravity ? { up: toMessage(up), planeNormal: plane } : { up: plane };
  const kinds = /** @type {const} */ (["walker", "acceleration", "turn", "route", "history", "flight"]);
  const own = kinds.find((kind) => kind in target);
  // Neither has a velocity to fall back on.
  if (own === "route" || own === "history") return choiceField("Motion", [formatEnum(own.toUpperCase())], 0, () => {});
  const motions = [
    { name: "Steady", fields: {} },
    { name: "Walker", fields: { walker: target.walker ?? walker } },
    ...(own && own !== "walker" ? [{ name: formatEnum(own.toUpperCase()), fields: { [own]: target[own] } }] : []),
  ];
  return choiceField("Motion", motions.map(({ name }) => name), own ? motions.length - 1 : 0, (index) => {
    for (const kind of kinds) delete target[kind];
    Object.assign(target, motions[index]?.fields);
  });
}
