import { classHighlighter, highlightCode } from "../../vendor/codemirror.js";
import { element } from "../dom.js";

/** Longer text is left plain, so that the page never stalls. */
const MOST_CHARACTERS = 200_000;

/**
 * An element for each line of `code`.
 * @param {string} code
 * @param {import("./modes.js").Mode | undefined} mode
 */
export function highlightedLines(code, mode) {
  const newLine = (text = "") => element("span", { className: "line" }, text);
  if (!mode || code.length > MOST_CHARACTERS) return code.split("\n").map((text) => newLine(text));
  const lines = [newLine()];
  highlightCode(
    code,
    mode.support().language.parser.parse(code),
    classHighlighter,
    (text, className) => lines[lines.length - 1].append(element("span", { className }, text)),
    () => lines.push(newLine()),
  );
  return lines;
}

/**
 * @param {HTMLElement[]} lines
 * @param {string} className
 */
export function listing(lines, className) {
  const made = element("pre", { className });
  for (const line of lines) made.append(line);
  return made;
}
