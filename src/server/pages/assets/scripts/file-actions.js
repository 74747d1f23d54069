// Changes to which files a draft has. Each asks before anything is lost.

import { agrees, askForName } from "./dialogs.js";
import { api, messageOf } from "./server.js";
import { faultOfPath, isSame, merged, renamed, textOf, without } from "./work.js";

/** @typedef {import("./workspace.js").Workspace} Workspace */

/** @param {Workspace} workspace */
export async function addFile({ draft, files }) {
  const path = await askForName("Add a file", "", (name) => faultOfPath(draft.work, name));
  if (!path) return;
  draft.edit(merged(draft.work, { files: { [path]: "" } }));
  files.show(draft.work, path);
  files.focus();
}

/** @param {Workspace} workspace */
export async function renameFile({ draft, files }) {
  const from = files.path;
  const to = from && (await askForName("Rename", from, (name) => faultOfPath(without(draft.work, [from]), name)));
  if (!to) return;
  draft.edit(renamed(draft.work, from, to));
  files.show(draft.work, to);
}

/** @param {Workspace} workspace */
export async function removeFile({ draft, files: { path } }) {
  if (!path) return;
  if (textOf(draft.work, path) === "" || (await agrees(`Remove ${path}?`, "What is in it will be lost.", "Remove"))) {
    draft.replace(without(draft.work, [path]));
  }
}

/** @param {Workspace} workspace */
export async function reset({ draft }) {
  if (isSame(draft.work, draft.starter)) return;
  const loss = "Your draft in this language will be lost. What you have submitted stays.";
  if (await agrees("Go back to the starter?", loss, "Reset")) draft.replace(draft.starter);
}

/**
 * Makes an earlier submission the draft.
 * @param {Workspace} workspace
 * @param {number} id
 */
export async function restore(workspace, id) {
  try {
    const [submission, work] = await Promise.all([api(`/submissions/${id}`), api(`/submissions/${id}/files`)]);
    const draft = submission.problem === workspace.problem && workspace.draftIn(submission.language);
    if (!draft) return workspace.tell("bad", `Submission ${id} is not in one of this problem's languages.`);
    workspace.turnTo(draft);
    const losesNothing = isSame(draft.work, work) || isSame(draft.work, draft.starter);
    const loss = "Your draft is different, and will be lost unless you have submitted it.";
    if (losesNothing || (await agrees(`Replace your draft with submission ${id}?`, loss, "Replace"))) {
      draft.replace(work);
      workspace.tell("", `Your draft is now a copy of submission ${id}.`);
    }
  } catch (error) {
    workspace.tell("bad", `Submission ${id} could not be opened. ${messageOf(error)}`);
  }
}
