// A student's source, with the line that a failure points to.

const EXCERPT_BEFORE = 2;
const EXCERPT_AFTER = 9;

/**
 * The line that failed, or else the start of what the failing step called.
 * @typedef {{source: Source, line: number, kind: "failing" | "called", words: string}} Pointer
 */

/** @param {Source} source */
function linesOf(source) {
  return source.text.replace(/\r?\n$/, "").split(/\r\n?|\n/);
}

/**
 * @param {Source[]} sources
 * @param {Cell} cell
 * @returns {Pointer | undefined}
 */
function pointerOf(sources, { at, step = "" }) {
  const failed = sources.find((source) => source.path === at?.[0]);
  if (at && failed) return { source: failed, line: at[1], kind: "failing", words: `failed at line ${at[1]}` };
  const code = step.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g, "");
  for (const [name] of code.matchAll(/[\p{L}_][\p{L}\d_]*(?=\()/gu)) {
    for (const source of sources) {
      const line = definitionOf(name, linesOf(source));
      if (line) return { source, line, kind: "called", words: `${name} starts at line ${line}` };
    }
  }
  return undefined;
}

/**
 * The number of the line that seems to define `name`, in any language, or 0. Only plain words come before the name
 * there, and it is indented less than a call would be.
 * @param {string} name In snake case or camel case, whichever the source uses.
 * @param {string[]} lines
 */
function definitionOf(name, lines) {
  const spelling = name.replaceAll("_", "_?");
  const start = new RegExp(`^\\s*(\\w[\\w\\s*&:<>[\\],]*[\\s*&:])?${spelling}\\s*[(<{:=]`, "i");
  let best = { line: 0, indent: Infinity };
  lines.forEach((text, at) => {
    const indent = text.search(/\S/);
    const isStatement = /^\s*(return|assert)\b|^[^{=]*;\s*$/.test(text);
    if (indent < best.indent && !isStatement && start.test(text.slice(0, 200))) best = { line: at + 1, indent };
  });
  return best.line;
}

/**
 * @param {Source[]} sources
 * @param {Pointer | undefined} pointer
 */
function drawSource(sources, pointer) {
  const files = sources.map((source) => listing(source, source === pointer?.source ? pointer : undefined));
  const pane = fill(byId("source"), files.length ? files : make("p.empty", "There is no source to show."));
  const marked = /** @type {HTMLElement | null} */ (pane.querySelector(".failing, .called"));
  // Not `scrollIntoView`, which on a narrow screen would scroll the explanation away.
  pane.scrollTop = marked ? marked.offsetTop - pane.clientHeight / 3 : 0;
  fill(byId("excerpt"), pointer && excerpt(pointer));
}

/**
 * For a screen too narrow to have the source beside the explanation.
 * @param {Pointer} pointer
 */
function excerpt(pointer) {
  const from = Math.max(pointer.line - 1 - EXCERPT_BEFORE, 0);
  return listing(pointer.source, pointer, from, pointer.line + EXCERPT_AFTER);
}

/**
 * @param {Source} source
 * @param {Pointer | undefined} pointer
 */
function listing(source, pointer, from = 0, to = Infinity) {
  const lines = linesOf(source).slice(from, to);
  const shown = lines.map((line, at) => {
    const position = from + at + 1;
    return sourceLine(line, position, position === pointer?.line ? pointer.kind : undefined);
  });
  const note = pointer && make(pointer.kind === "failing" ? "span.bad" : "span.accent", `▶ ${pointer.words}`);
  return make("div.file", make("h3", make("bdi", source.path), note), make("div.code", shown));
}

/**
 * @param {string} line
 * @param {number} position
 * @param {Pointer["kind"] | undefined} kind
 */
function sourceLine(line, position, kind) {
  // In source, a tab is only indentation.
  const parts = line.split(/(\t+)/).map((part, at) => (at % 2 ? new Text(part) : part));
  const code = make("code", parts);
  // So that the rest of a wrapped line does not look like the end of its block.
  code.style.textIndent = `${Math.min(Math.max(line.search(/\S/), 0), 12) + 4}ch hanging`;
  const element = make(kind ? `div.line.${kind}` : "div.line", code);
  // Drawn by the style sheet, so that copying the code leaves the numbers behind.
  element.dataset.number = `${kind ? "▶ " : ""}${position}`;
  return element;
}
