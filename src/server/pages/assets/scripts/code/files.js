// A solution's files on the page: a tab for each, and the one that is open.

import { EditorView } from "../../vendor/codemirror.js";
import { byId, element } from "../dom.js";
import { differences, merged, pathsOf, textOf } from "../work.js";
import { editorState } from "./editor-state.js";
import { setMarks } from "./marks.js";
import { modesOfFile } from "./modes.js";
import { isNotebook, notebookView } from "./notebook.js";

/** @typedef {import("../work.js").Work} Work */
/** @typedef {import("./marks.js").Mark} Mark */

export class Files {
  /** @type {Work} */
  work = { files: {} };
  /** Of the open file. Empty if there are none. */
  path = "";
  #tabs = byId("file-tabs");
  #holder = byId("file-view");
  #editor = new EditorView({ state: editorState("", "", undefined) });
  /** Each file's cursor and undo history. @type {Map<string, EditorView["state"]>} */
  #states = new Map();
  /** @type {Mark[]} */
  #marks = [];
  #onEdit;

  /** @param {(work: Work) => void} [onEdit] Without it, the files can only be read. */
  constructor(onEdit) {
    this.#onEdit = onEdit;
  }

  /**
   * @param {Work} work
   * @param {string} [path] The file to open.
   */
  show(work, path = this.path) {
    this.#putAside();
    const changed = differences(this.work, work);
    for (const stale of changed) this.#states.delete(stale);
    this.#marks = this.#marks.filter((mark) => !changed.includes(mark.path));
    this.work = work;
    const paths = pathsOf(work);
    this.#tabs.replaceChildren(...paths.map((its) => this.#tab(its)));
    this.#open(paths.includes(path) ? path : firstToRead(work));
  }

  /**
   * @param {Mark[]} marks
   * @param {Work} judged A file that has been changed since gets none.
   */
  mark(marks, judged) {
    this.#marks = marks.filter(({ path }) => textOf(judged, path) === textOf(this.work, path));
    for (const [path, state] of this.#states) this.#states.set(path, state.update(this.#marking(path)).state);
    if (this.#editor.dom.isConnected) this.#editor.dispatch(this.#marking(this.path));
    else this.#open(this.path);
    this.#revealFirstMark();
  }

  /** @param {import("./marks.js").Place} place */
  goTo({ path, cell, line }) {
    if (textOf(this.work, path) === undefined) return;
    this.#putAside();
    this.#open(path);
    const shown = this.#holder.querySelector(`[data-place="${cell}:${line}"]`);
    if (shown instanceof HTMLElement) {
      shown.tabIndex = -1;
      shown.focus();
    } else if (this.#editor.dom.isConnected) {
      const { doc } = this.#editor.state;
      const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
      const anchor = from + text.length - text.trimStart().length;
      this.#editor.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      this.focus();
    }
  }

  focus() {
    this.#editor.focus();
  }

  /** @param {string} path */
  #tab(path) {
    const onclick = () => {
      this.#putAside();
      this.#open(path);
    };
    return element("button", { type: "button", value: path, onclick }, path);
  }

  #revealFirstMark() {
    const [first] = this.#marksIn(this.path);
    const { doc } = this.#editor.state;
    if (first && this.#editor.dom.isConnected && first.line >= 1 && first.line <= doc.lines) {
      const { scrollDOM } = this.#editor;
      // Only the editor scrolls, as on a narrow screen the page must stay at the result.
      scrollDOM.scrollTop = this.#editor.lineBlockAt(doc.line(first.line).from).top - scrollDOM.clientHeight / 2;
    }
  }

  #putAside() {
    if (this.#editor.dom.isConnected) this.#states.set(this.path, this.#editor.state);
  }

  /** @param {string} path */
  #open(path) {
    this.path = path;
    for (const tab of this.#tabs.querySelectorAll("button")) tab.ariaCurrent = String(tab.value === path);
    const view = this.#viewOf(path);
    if (!view.isConnected) this.#holder.replaceChildren(view);
  }

  /** @param {string} path */
  #viewOf(path) {
    const text = textOf(this.work, path);
    if (text === undefined) {
      const words = path
        ? `${path} is not text (${sizeOf(this.work.binary_files?.[path] ?? "")}).`
        : "There are no files.";
      return element("p", { className: "empty" }, words);
    }
    const notebook = isNotebook(path) && notebookView(path, text, this.#marksIn(path));
    if (notebook) return notebook;
    const onEdit = this.#onEdit && ((/** @type {string} */ edited) => this.#edited(path, edited));
    this.#editor.setState(this.#states.get(path) ?? editorState(path, text, onEdit).update(this.#marking(path)).state);
    return this.#editor.dom;
  }

  /**
   * @param {string} path
   * @param {string} text
   */
  #edited(path, text) {
    this.work = merged(this.work, { files: { [path]: text } });
    this.#onEdit?.(this.work);
  }

  /** @param {string} path */
  #marksIn(path) {
    return this.#marks.filter((mark) => mark.path === path);
  }

  /** @param {string} path */
  #marking(path) {
    return { effects: setMarks.of(this.#marksIn(path)) };
  }
}

/** @param {Work} work */
function firstToRead(work) {
  const paths = pathsOf(work);
  const sources = paths.filter((path) => modesOfFile(path).length > 0);
  return work.entry ?? sources.find((path) => /(^|\/)main\./i.test(path)) ?? sources[0] ?? paths[0] ?? "";
}

/** @param {string} base64 */
function sizeOf(base64) {
  const bytes = Math.floor((base64.replaceAll("=", "").length * 3) / 4);
  return bytes < 1024 ? `${bytes} bytes` : `${Math.round(bytes / 1024).toLocaleString()} KB`;
}
