// How CodeMirror is set up for one file.

import * as cm from "../../vendor/codemirror.js";
import { page } from "../page.js";
import { marksField } from "./marks.js";
import { modesOfFile } from "./modes.js";

/**
 * @param {string} path
 * @param {string} text
 * @param {((text: string) => void) | undefined} onEdit Without it, the text can only be read.
 */
export function editorState(path, text, onEdit) {
  const [mode] = modesOfFile(path);
  const reading = [
    cm.EditorView.cspNonce.of(page.nonce),
    cm.EditorView.contentAttributes.of({ "aria-label": path, tabindex: "0" }),
    cm.lineNumbers(),
    cm.highlightSpecialChars(),
    cm.syntaxHighlighting(cm.classHighlighter),
    cm.search({ top: true }),
    cm.keymap.of(cm.searchKeymap),
    mode?.support() ?? [],
    marksField,
  ];
  const rest = onEdit ? editing(indentOf(text, mode?.indent ?? 4), onEdit) : cm.EditorState.readOnly.of(true);
  return cm.EditorState.create({ doc: text, extensions: [reading, rest] });
}

/**
 * @param {string} indent
 * @param {(text: string) => void} onEdit
 */
function editing(indent, onEdit) {
  // The page takes that one, to run the code.
  const usualKeys = cm.defaultKeymap.filter(({ key }) => key !== "Mod-Enter");
  return [
    cm.EditorView.contentAttributes.of({ "aria-describedby": "keys" }),
    cm.EditorView.updateListener.of((update) => update.docChanged && onEdit(update.state.doc.toString())),
    cm.history(),
    cm.indentUnit.of(indent),
    cm.indentOnInput(),
    cm.bracketMatching(),
    cm.closeBrackets(),
    cm.highlightActiveLine(),
    cm.highlightActiveLineGutter(),
    cm.highlightSelectionMatches(),
    cm.keymap.of([...cm.closeBracketsKeymap, ...usualKeys, ...cm.historyKeymap, cm.indentWithTab]),
  ];
}

/**
 * A file that is indented with tabs goes on with them, as mixing the two is an error in some languages.
 * @param {string} text
 * @param {number} spaces
 */
function indentOf(text, spaces) {
  return /^\t/m.test(text) ? "\t" : " ".repeat(spaces);
}
