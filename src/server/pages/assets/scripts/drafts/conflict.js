// Two versions of one draft, side by side, to choose between.

import { highlightedLines, listing } from "../code/highlight.js";
import { modesOfFile } from "../code/modes.js";
import { ask } from "../dialogs.js";
import { element } from "../dom.js";
import { differences, pathsOf, textOf, workIn } from "../work.js";

/** @typedef {import("../work.js").Work} Work */

/**
 * @param {import("./draft.js").Draft} draft
 * @param {import("./draft.js").SavedDraft} other
 */
export async function chooseVersion(draft, other) {
  const sides = [side("In this tab", draft.work, other), side("Saved from elsewhere", other, draft.work)];
  const choice = await ask(
    "Which version do you want to keep?",
    [
      element("p", {}, "The one that you do not keep is lost, so copy what you need from it first."),
      element("div", { className: "versions" }, ...sides),
    ],
    [
      { value: "here", label: "Keep this tab's" },
      { value: "other", label: "Keep the other" },
    ],
  );
  if (choice) draft.resolve(other, choice === "here" ? draft.work : workIn(other));
}

/**
 * The files that differ, with the lines that the rival lacks picked out.
 * @param {string} title
 * @param {Work} work
 * @param {Work} rival
 */
function side(title, work, rival) {
  const made = element("section", { tabIndex: 0, ariaLabel: title }, element("h3", {}, title));
  for (const path of differences(work, rival).sort()) {
    const text = textOf(work, path);
    const remark = text !== undefined ? "" : pathsOf(work).includes(path) ? " is not text" : " is not there";
    made.append(element("p", { className: "hint" }, path + remark));
    if (text === undefined) continue;
    const shared = new Set(textOf(rival, path)?.split("\n"));
    const lines = highlightedLines(text, modesOfFile(path)[0]);
    for (const line of lines) line.classList.toggle("differs", !shared.has(line.textContent ?? ""));
    made.append(listing(lines, "numbered"));
  }
  return made;
}
