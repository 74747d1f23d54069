// Errors in the editor: the line is tinted and has the message under it, until it is edited.

import { Decoration, EditorView, StateEffect, StateField, WidgetType } from "../../vendor/codemirror.js";
import { element } from "../dom.js";

/** @typedef {{path: string, cell?: number, line: number}} Place */
/** @typedef {Place & {message: string}} Mark */

/** @type {ReturnType<typeof StateEffect.define<Mark[]>>} */
export const setMarks = StateEffect.define();

export const marksField = StateField.define({
  create: () => Decoration.none,
  update(decorations, { changes, effects, startState, newDoc }) {
    for (const effect of effects) if (effect.is(setMarks)) return decorate(newDoc, effect.value);
    if (changes.empty) return decorations;
    /** @param {number} at */
    const isUntouched = (at) => {
      const line = startState.doc.lineAt(at);
      return !changes.touchesRange(line.from, line.to);
    };
    return decorations.update({ filter: isUntouched }).map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

class Message extends WidgetType {
  /** @param {string} text */
  constructor(text) {
    super();
    this.text = text;
  }

  toDOM() {
    return element("div", { className: "error-message" }, this.text);
  }
}

/**
 * @param {import("../../vendor/codemirror.js").EditorState["doc"]} doc
 * @param {Mark[]} marks
 */
function decorate(doc, marks) {
  const ranges = [];
  for (const [number, message] of new Map(marks.map((mark) => [mark.line, mark.message]))) {
    if (number < 1 || number > doc.lines) continue;
    const { from, to } = doc.line(number);
    ranges.push(Decoration.line({ class: "error-line" }).range(from));
    if (message) ranges.push(Decoration.widget({ widget: new Message(message), block: true, side: 1 }).range(to));
  }
  return Decoration.set(ranges, true);
}
