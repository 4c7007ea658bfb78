// Holds the scene, and wires the parts of the page to it.

/** @import { Analysis } from "./analysis.js" */
/** @import { Loaded } from "./files.js" */
/** @import { Scene } from "./frame.js" */
/** @import { Editor } from "./gestures.js" */
/** @import { InterceptRequest } from "./messages.js" */
import { AddressWriter, checkedRequest, readAddress } from "./address.js";
import { toggleAim } from "./aim.js";
import { analyse } from "./analysis.js";
import { showComparison } from "./comparison.js";
import { byId } from "./dom.js";
import { listenForFiles } from "./files.js";
import { guessView, keepUp, upHint, viewWithId } from "./frame.js";
import { listenForGestures } from "./gestures.js";
import { grab, obstacleName, obstacleNamed } from "./handles.js";
import { LevelMenu } from "./levels.js";
import { obstaclesOf } from "./messages.js";
import { ModelMenu } from "./models.js";
import { PasteDialog } from "./paste.js";
import { FIRST_REQUEST } from "./presets.js";
import { backend } from "./server-backend.js";
import { Failure, Service } from "./service.js";
import { showSettings } from "./settings.js";
import { Snippets } from "./snippets.js";
import { Solver } from "./solver.js";
import { Stage } from "./stage.js";
import { listenToToolbar, showChosen, showToolbar } from "./toolbar.js";
import { UndoStack } from "./undo.js";
import { showVerdict } from "./verdict.js";
import { addWall, removeObstacle } from "./walls.js";

/** @type {Scene} */
let scene = { request: { target: {}, projectile: {} }, view: "3d" };
/** The handle of the obstacle that is chosen. @type {string | undefined} */
let chosen;
/** The view that the user last chose. @type {string | undefined} */
let chosenView;
/** @type {Analysis | undefined} */
let shown;

const page = byId("page", HTMLElement);
const service = new Service(backend);
const stage = new Stage(service, scene);
const snippets = new Snippets(backend.origin);
const undoStack = new UndoStack();
const address = new AddressWriter();
const paste = new PasteDialog(service, () => scene.request, loadPasted);
const levels = new LevelMenu(service, pickLevel);
const models = new ModelMenu(pickModel);
const solver = new Solver((answer, isLatest) => {
  const { analysis, failure } = answer;
  shown = analysis;
  const isCutOff = failure?.isTransient || failure?.needsToken;
  if (isCutOff) stage.invalidateScenery();
  if (analysis || failure) levels.noteServer(!isCutOff);
  showVerdict(answer);
  showComparison(analysis);
  stage.showAnalysis(analysis);
  if (isLatest) snippets.show(scene.request, service.wantsToken);
  page.ariaBusy = String(!isLatest);
});

/**
 * Follows every change to the scene.
 * @param {{isNew?: boolean, gesture?: unknown, isDrag?: boolean, refits?: boolean, notice?: string}} [change] A gesture is a
 * drag, or typing in one field.
 */
function changed({ isNew, gesture, isDrag, refits, notice = "" } = {}) {
  const isGradual = gesture !== undefined;
  page.classList.remove("unopened");
  page.ariaBusy = "true";
  showNotice(notice);
  undoStack.record(scene, { isNew, gesture });
  address.write(scene, isGradual);
  showToolbar(scene, undoStack);
  snippets.show(scene.request, service.wantsToken);
  stage.showScene(scene, { isNew, isGradual, isDrag, refits });
  levels.show(scene.request.surroundings?.level);
  models.show(scene.request.target?.history);
  if (!isGradual) showSettings(scene.request, stage.camera.frame, settingChanged);
  solver.ask(() => analyse(service, structuredClone(scene.request)), isGradual);
}

/** @param {string} notice */
function showNotice(notice) {
  byId("notice", HTMLElement).textContent = notice;
}

/** @param {{gesture?: unknown, notice?: string}} change */
function settingChanged(change) {
  keepUp(scene, stage.camera.frame);
  changed(change);
}

/** @param {string} level */
function pickLevel(level) {
  (scene.request.surroundings ??= {}).level = level || undefined;
  changed();
}

/** @param {string} model */
function pickModel(model) {
  const history = scene.request.target?.history;
  if (history) history.model = model || undefined;
  changed();
}

/** A new level is put in the scene, unless that already names one that came with it. @param {Loaded} loaded */
function filesLoaded(loaded) {
  if (loaded.levels.length > 0) {
    const surroundings = (scene.request.surroundings ??= {});
    if (!loaded.levels.includes(surroundings.level ?? "")) surroundings.level = loaded.levels[0];
    stage.invalidateScenery();
    void levels.refresh();
  }
  models.add(loaded.models);
  changed({ notice: loaded.notice });
}

/** @type {(next: Scene, isNew: boolean) => void} */
function replace(next, isNew) {
  choose(undefined);
  scene = next;
  changed({ isNew });
}

/**
 * @param {InterceptRequest} request
 * @param {string | null} [view]
 */
function load(request, view) {
  // Through JSON, so that no two fields share an object.
  replace({ request: JSON.parse(JSON.stringify(request)), view: viewWithId(view)?.id ?? guessView(request, chosenView) }, true);
}

/** One that does not say which way is up may be the last scene without its gravity. @param {InterceptRequest} request */
function loadPasted(request) {
  const pasted = { request, view: guessView(request, chosenView) };
  if (!upHint(request)) keepUp(pasted, stage.camera.frame);
  load(request, pasted.view);
}

/** @param {string | undefined} name Any handle's. */
function choose(name) {
  const obstacle = name === undefined ? undefined : obstacleNamed(scene.request, name);
  chosen = obstacle && name;
  stage.markChosen(chosen);
  showChosen(obstacle);
}

/** The check is the solver's task, so that it waits for a token or for the server as any answer does. */
function openAddress() {
  const linked = readAddress();
  if (!linked) return load(FIRST_REQUEST);
  const [before, fragment] = [scene, location.hash];
  page.classList.add("unopened");
  solver.ask(async () => {
    const checked = await checkedRequest(service, linked.text).catch(Failure.of);
    if (scene !== before || location.hash !== fragment) return undefined;
    if (!(checked instanceof Failure)) return void load(checked, linked.view);
    if (checked.needsToken || checked.isTransient) throw checked;
    load(FIRST_REQUEST);
    return void paste.offer(linked.text, `The scene in the address cannot be opened: ${checked.message}`);
  }, false);
}

/** @type {Editor} */
const editor = {
  choose,
  grab(name) {
    const [grabbed, drag] = [scene, grab(scene.request, stage.camera, name)];
    return drag && ((offset) => {
      // Undo can replace the scene in the middle of a drag.
      if (scene !== grabbed) return;
      drag(offset);
      changed({ gesture: name, isDrag: true });
    });
  },
  look: (camera) => stage.look(camera),
};

for (const view of stage.views) listenForGestures(view.element, () => view.projection(stage.camera), editor);
for (const type of ["pointerdown", "pointerup", "change"]) addEventListener(type, () => undoStack.endGesture());

listenToToolbar({
  load,
  undo(way) {
    const step = undoStack.go(way);
    if (step) replace(step.scene, step.isNew);
  },
  setView(view) {
    chosenView = view;
    replace({ ...scene, view }, false);
  },
  fit: () => stage.fit(),
  toggleAim: () => changed({ notice: toggleAim(scene.request, shown?.response.shot) }),
  addWall() {
    addWall(scene.request, stage.camera.frame, shown?.flight);
    changed({ refits: true });
    choose(obstacleName(obstaclesOf(scene.request).length - 1));
  },
  deleteChosen() {
    const obstacle = chosen && obstacleNamed(scene.request, chosen);
    if (!obstacle) return;
    removeObstacle(scene.request, obstacle);
    replace(scene, false);
  },
  chooseNothing: () => choose(undefined),
});

listenForFiles(backend, filesLoaded, showNotice);

byId("token-form", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  service.token = byId("token", HTMLInputElement).value.trim();
  solver.askAgain();
});
addEventListener("hashchange", openAddress);
openAddress();
