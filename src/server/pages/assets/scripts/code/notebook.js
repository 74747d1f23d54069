// Jupyter notebooks: shown as their code cells, and sent without their outputs.

import { element } from "../dom.js";
import { highlightedLines, listing } from "./highlight.js";
import { modesOfFile } from "./modes.js";

/** @param {string} path */
export function isNotebook(path) {
  return path.toLowerCase().endsWith(".ipynb");
}

/**
 * @param {string} text
 * @returns {{cells: any[], metadata?: any} | undefined} Nothing if it is damaged, which the server will explain.
 */
function parseNotebook(text) {
  try {
    const notebook = JSON.parse(text);
    return notebook.cells.every((/** @type {any} */ cell) => cell.cell_type) ? notebook : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} text */
export function withoutOutputs(text) {
  const notebook = parseNotebook(text);
  if (!notebook) return undefined;
  for (const cell of notebook.cells) {
    if (cell.cell_type === "code") cell.outputs = [];
    delete cell.attachments;
  }
  delete notebook.metadata?.widgets;
  return JSON.stringify(notebook, null, 1);
}

/**
 * Each line bears its cell and number, counted as the judge counts them.
 * @param {string} path
 * @param {string} text
 * @param {import("./marks.js").Mark[]} marks
 */
export function notebookView(path, text, marks) {
  const notebook = parseNotebook(text);
  if (!notebook) return undefined;
  const view = element("div", { className: "notebook", tabIndex: 0, role: "group", ariaLabel: path });
  view.append(element("p", { className: "hint" }, "The notebook's code cells. To change them, upload it again."));
  for (const [at, { cell_type, source }] of notebook.cells.entries()) {
    if (cell_type !== "code") continue;
    const cell = at + 1;
    const lines = highlightedLines([source].flat().join("").trimEnd(), modesOfFile(path)[0]);
    lines.forEach((line, index) => (line.dataset.place = `${cell}:${index + 1}`));
    for (const mark of marks) if (mark.cell === cell) lines[mark.line - 1]?.classList.add("error-line");
    view.append(element("p", { className: "hint" }, `Cell ${cell}`), listing(lines, "numbered"));
  }
  return view;
}
