// Hands the aim to the user, and back to the server.

/** @import { InterceptRequest, Shot } from "./messages.js" */
import { shooterPosition, targetPosition } from "./bodies.js";
import { roundUp } from "./format.js";
import { changeLaunch, takesAim } from "./launches.js";
import { launchOf } from "./messages.js";
import { muzzleSpeed } from "./reach.js";
import { AXES, ZERO, length, subtract, toMessage, tryNormalize, vec } from "./vec.js";

/**
 * Returns a notice for the user.
 * @param {InterceptRequest} request
 * @param {Shot} [solved] The shot to start from. With none, the barrel points at the target.
 */
export function toggleAim(request, solved) {
  if (request.aim) {
    delete request.aim;
    return "";
  }
  const gap = subtract(targetPosition(request), shooterPosition(request));
  const sentences = ["Drag the yellow arrow to point the barrel."];
  if (!takesAim(launchOf(request.projectile))) {
    changeLaunch(request, "speed", (solved && muzzleSpeed(request, solved)) || roundUp(length(gap) || 1), ZERO);
    sentences.push("The launch is now a muzzle speed, which an aim needs.");
  }
  if (request.handicap?.leadFraction !== undefined) {
    delete request.handicap.leadFraction;
    sentences.push("Dropped the handicap's lead_fraction, which does not go with an aim.");
  }
  delete request.arc;
  request.aim = toMessage(tryNormalize(vec(solved?.direction)) ?? tryNormalize(gap) ?? AXES[0]);
  return sentences.join(" ");
}
