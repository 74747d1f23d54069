// `/problems/ID`. Its query may give a `language`, a `result` to show, and a submission to `restore`.

import { makeMovable } from "./divider.js";
import { byId } from "./dom.js";
import { addFile, removeFile, renameFile, reset, restore } from "./file-actions.js";
import { HandingIn } from "./handing-in.js";
import { page } from "./page.js";
import { ResultPanel } from "./result.js";
import { finishStatement } from "./statement.js";
import { localiseTimes } from "./times.js";
import { upload } from "./upload.js";
import { Workspace, addressWith } from "./workspace.js";

const workspace = new Workspace(/** @type {any} */ (page));
const panel = new ResultPanel(workspace.files);
const handingIn = new HandingIn(workspace, panel);
const chosenFiles = byId("chosen-files", HTMLInputElement);

const ACTIONS = {
  "add-file": () => addFile(workspace),
  "rename-file": () => renameFile(workspace),
  "remove-file": () => removeFile(workspace),
  reset: () => reset(workspace),
  upload: () => chosenFiles.click(),
  run: () => handingIn.handIn("runs"),
  submit: () => handingIn.handIn("submissions"),
};
for (const [id, action] of Object.entries(ACTIONS)) {
  // The result of a quick judge can come between the two halves of a double click.
  byId(id).addEventListener("click", (event) => event.detail <= 1 && action());
}

/** @type {Record<string, () => void>} */
const SHORTCUTS = { Enter: ACTIONS.run, s: () => workspace.draft.save() };
byId("workspace").addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !(event.key in SHORTCUTS)) return;
  event.preventDefault();
  if (!event.repeat) SHORTCUTS[event.key]();
});

chosenFiles.addEventListener("change", () => {
  const chosen = [...(chosenFiles.files ?? [])];
  chosenFiles.value = "";
  if (chosen.length > 0) upload(workspace, chosen);
});

/** Before the editor, which would paste a dropped file's text. @param {DragEvent} event */
function takeDroppedFiles(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") upload(workspace, [...event.dataTransfer.files]);
}
byId("workspace").addEventListener("dragover", takeDroppedFiles, true);
byId("workspace").addEventListener("drop", takeDroppedFiles, true);

localiseTimes();
finishStatement(byId("brief"));
makeMovable(byId("divider"));

const query = new URLSearchParams(location.search);
const [resultId, restoredId] = [Number(query.get("result")), Number(query.get("restore"))];
if (resultId) panel.follow(resultId);
if (restoredId) {
  history.replaceState(null, "", addressWith({ restore: undefined }));
  restore(workspace, restoredId);
}
