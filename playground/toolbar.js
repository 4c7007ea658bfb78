// The controls that act on the scene as a whole: presets, undo, the view, who aims, and adding and deleting obstacles.

/** @import { Scene } from "./frame.js" */
/** @import { InterceptRequest, Obstacle } from "./messages.js" */
/** @import { UndoStack } from "./undo.js" */
import { byId, html, press } from "./dom.js";
import { VIEWS } from "./frame.js";
import { PRESETS } from "./presets.js";

/**
 * @typedef {object} Commands
 * @property {(request: InterceptRequest) => void} load
 * @property {(way: -1 | 1) => void} undo
 * @property {(view: string) => void} setView
 * @property {() => void} fit
 * @property {() => void} toggleAim
 * @property {() => void} addWall
 * @property {() => void} deleteChosen
 * @property {() => void} chooseNothing
 */

const button = (/** @type {string} */ id) => byId(id, HTMLButtonElement);
const presets = byId("presets", HTMLElement);
const viewChoice = byId("view", HTMLSelectElement);
const presetTexts = PRESETS.map(({ request }) => JSON.stringify(request));

/** @param {Commands} commands */
export function listenToToolbar(commands) {
  for (const { name, request } of PRESETS) {
    presets.appendChild(html("button", {}, name)).addEventListener("click", () => commands.load(request));
  }
  viewChoice.append(...VIEWS.map(({ id, name }) => html("option", { value: id }, name)));
  viewChoice.addEventListener("input", () => commands.setView(viewChoice.value));
  button("undo").addEventListener("click", () => commands.undo(-1));
  button("redo").addEventListener("click", () => commands.undo(1));
  button("fit").addEventListener("click", commands.fit);
  button("aim").addEventListener("click", commands.toggleAim);
  button("add-wall").addEventListener("click", commands.addWall);
  button("delete").addEventListener("click", commands.deleteChosen);

  addEventListener("keydown", (event) => {
    const isIn = (/** @type {string} */ selector) => event.target instanceof Element && event.target.closest(selector);
    // These have text of their own to undo.
    if (isIn("#token") || document.querySelector("dialog[open]")) return;
    const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    if (isCommand && (key === "z" || key === "y")) commands.undo(key === "y" || event.shiftKey ? 1 : -1);
    else if ((key === "delete" || key === "backspace") && !isIn("input, select")) commands.deleteChosen();
    else if (key === "escape") commands.chooseNothing();
    else return;
    event.preventDefault();
  });
}

/** @type {(scene: Scene, undo: UndoStack) => void} */
export function showToolbar({ request, view }, undo) {
  press(presets, presets.children[presetTexts.indexOf(JSON.stringify(request))]);
  viewChoice.value = view;
  button("aim").ariaPressed = String(Boolean(request.aim));
  button("aim").disabled = !request.target;
  const focused = document.activeElement;
  button("undo").disabled = !undo.canGo(-1);
  button("redo").disabled = !undo.canGo(1);
  // A button that is disabled would drop the focus.
  if (focused?.matches("#undo:disabled, #redo:disabled")) button(focused.id === "undo" ? "redo" : "undo").focus();
}

/** @param {Obstacle | undefined} obstacle */
export function showChosen(obstacle) {
  if (!obstacle && document.activeElement === button("delete")) button("add-wall").focus();
  button("delete").hidden = !obstacle;
  button("delete").textContent = `Delete ${obstacle?.id ? `“${obstacle.id}”` : "the obstacle"}`;
}
