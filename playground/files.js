// Takes the levels and models that are dropped on the page, or chosen with its button.

/** @import { Backend } from "./service.js" */
import { byId } from "./dom.js";
import { Failure } from "./service.js";

/** @typedef {{levels: string[], models: string[], notice: string}} Loaded Names, and a line about each file. */

const SERVED = "This page uses its server's files. Put levels in the server's --levels folder, and models in its --models folder.";

/**
 * @param {Backend} backend
 * @param {(loaded: Loaded) => void} onLoad Called if any file was taken in.
 * @param {(notice: string) => void} tell
 */
export function listenForFiles({ load }, onLoad, tell) {
  /** @param {File[]} files */
  async function take(files) {
    if (!load) return tell(SERVED);
    tell("Loading…");
    const loaded = await loadEach(files, load);
    if (loaded.levels.length + loaded.models.length > 0) onLoad(loaded);
    else tell(loaded.notice);
  }

  const [button, input] = [byId("choose-files", HTMLButtonElement), byId("files", HTMLInputElement)];
  button.hidden = !load;
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    void take([...(input.files ?? [])]);
    // Otherwise a file that has been edited could not be chosen again.
    input.value = "";
  });

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      // Text may still be dragged into a field.
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Left to itself, the browser would leave the page to show the file.
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover" && load !== undefined);
      if (type === "drop") void take([...event.dataTransfer.files]);
    });
  }
}

/** @type {(files: File[], load: (file: File) => Promise<void>) => Promise<Loaded>} */
async function loadEach(files, load) {
  /** @type {Record<"level" | "model", string[]>} */
  const names = { level: [], model: [] };
  const lines = [];
  for (const file of files) {
    try {
      await load(file);
      const kind = /\.model$/i.test(file.name) ? "model" : "level";
      // The engine's rule: what follows any backslash, less the extension.
      const name = file.name.slice(file.name.lastIndexOf("\\") + 1, file.name.lastIndexOf("."));
      names[kind].push(name);
      lines.push(`Loaded the ${kind} “${name}”.`);
    } catch (error) {
      lines.push(Failure.of(error).message);
    }
  }
  return { levels: names.level, models: names.model, notice: lines.join("\n") };
}
