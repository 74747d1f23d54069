// Takes files, a zip or a notebook from the student's computer into a draft.

import { modesOfFile } from "./code/modes.js";
import { isNotebook, withoutOutputs } from "./code/notebook.js";
import { ask } from "./dialogs.js";
import { element } from "./dom.js";
import { api, messageOf } from "./server.js";
import { isSame, merged, pathsOf, workIn } from "./work.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./workspace.js").Workspace} Workspace */

/** The server's limit. It would cut a larger request short, and the browser would not tell why. */
const MOST_MB = 32;
const MOST_NAMED = 5;

/**
 * @param {Workspace} workspace
 * @param {File[]} chosen
 */
export async function upload(workspace, chosen) {
  /** @type {Work} */
  let work = { files: {} };
  const notes = [];
  for (const file of chosen) {
    workspace.tell("", `Reading ${file.name}…`);
    try {
      const answer = await unpack(file);
      work = merged(work, workIn(answer));
      notes.push(...answer.notes);
    } catch (error) {
      return workspace.tell("bad", `${file.name} could not be uploaded, and nothing was changed.`, messageOf(error));
    }
  }
  workspace.hush();
  const paths = pathsOf(work);
  const draft = draftFor(workspace, paths);
  workspace.turnTo(draft);
  const choice = await howToTake(draft, paths);
  if (!choice) return;
  draft.edit(choice === "add" ? merged(draft.work, work) : work);
  workspace.files.show(draft.work, paths.length === 1 ? paths[0] : undefined);
  workspace.tell("good", `Uploaded ${named(paths)}.`, ...notes);
}

/** @param {File} file */
async function unpack(file) {
  const stripped = isNotebook(file.name) ? withoutOutputs(await file.text()) : undefined;
  const body = stripped ? new Blob([stripped]) : file;
  if (body.size > MOST_MB * 2 ** 20) throw new Error(`It is too large: the limit is ${MOST_MB} MB.`);
  return api(`/uploads?name=${encodeURIComponent(file.name)}`, { method: "POST", body });
}

/**
 * The open one, unless the files are in another of the problem's languages.
 * @param {Workspace} workspace
 * @param {string[]} paths
 */
function draftFor({ draft, drafts }, paths) {
  const languages = paths.flatMap(modesOfFile).map((mode) => mode.name);
  return [draft, ...drafts].find(({ language }) => languages.includes(language)) ?? draft;
}

/**
 * Gives "add", "replace" or "".
 * @param {import("./drafts/draft.js").Draft} draft
 * @param {string[]} paths
 */
async function howToTake({ work, starter }, paths) {
  const present = pathsOf(work);
  const [overwritten, others] = [
    present.filter((its) => paths.includes(its)),
    present.filter((its) => !paths.includes(its)),
  ];
  const hasCode = paths.some((path) => modesOfFile(path).length > 0);
  const losesNothing = overwritten.length === 0 || isSame(work, starter);
  // New code beside old is a real question, since the judge might take the old for the solution.
  if (losesNothing && (others.length === 0 || !hasCode)) return "add";
  const facts = [];
  const choices = [{ value: "replace", label: "Replace the draft" }];
  if (overwritten.length > 0) facts.push(`Your ${named(overwritten)} will be overwritten.`);
  if (others.length > 0) {
    facts.push(`Replacing the draft removes ${named(others)}. Adding to it does not.`);
    choices.unshift({ value: "add", label: "Add to the draft" });
  }
  return ask(`Upload ${named(paths)}?`, [element("p", {}, facts.join(" "))], choices);
}

/** @param {string[]} paths */
function named(paths) {
  return paths.length > MOST_NAMED ? `${paths.length} files` : new Intl.ListFormat("en").format(paths);
}
