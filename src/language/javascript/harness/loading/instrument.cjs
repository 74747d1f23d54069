// Adds to a file's source, so that the harness can read its top-level names and see what it throws.
// No line of the student's changes its number.
"use strict";

const { noteThrown } = require("../faults/intent.cjs");
const host = require("../host.cjs");

/** The name under which a file's additions find its `Scope`. */
const HOOK = "__grade";
/** The first addition has a line of its own. It must come first, as a script may `return` at any point. */
const LINE_OFFSET = -1;

const STRICT = /^(?:\s|;|\/\/.*[\r\n]|\/\*(?:[^*]|\*(?!\/))*\*\/)*(["'])use strict\1/;
const PEEK = "(__name) => eval(__name)";
/** Outside strict mode, a file may have an `eval` of its own. */
const SLOPPY_PEEK = '(__name, __eval) => __name === "eval" ? eval : ((eval) => eval(__name))(__eval)';

/** A `throw` of what may be the runtime's error. One that the submission constructs is known without this. */
const THROW = /\bthrow\b(?!\s*(?:new \w*Error\b|["'`]))/g;
/** A `catch` as well, since a promise's `reject` may go by any name. */
const THROW_OR_CATCH = new RegExp(String.raw`${THROW.source}|\bcatch\s*\(\s*([\w$]+)\s*\)\s*\{`, "g");
/** Each costs a parse of the whole file. */
const MAX_PARSED_BYTES = 4 << 20;

/**
 * @param {string} source
 * @param {"script" | "module"} kind
 * @param {(text: string) => boolean} parses
 */
function instrument(source, kind, parses) {
  const hook = kind === "module" ? `import.meta.${HOOK}` : HOOK;
  const isStrict = kind === "module" || STRICT.test(source);
  const opening = isStrict ? `"use strict"; ${hook}.evaluate = ${PEEK};` : `${hook}.evaluate = ${SLOPPY_PEEK};`;
  return `${opening}\n${withThrowsNoted(source, hook, parses)}`;
}

/**
 * @param {string} source
 * @param {string} hook
 * @param {(text: string) => boolean} parses
 */
function withThrowsNoted(source, hook, parses) {
  let parsedBytes = 0;
  /**
   * V8 tells: a keyword may not be spelt with an escape, while a string, a comment or a property's name may.
   * @param {number} at
   */
  const isKeyword = (at) => {
    parsedBytes += source.length;
    const escape = `\\u00${source.charCodeAt(at + 1).toString(16)}`;
    return parsedBytes < MAX_PARSED_BYTES && !parses(source.slice(0, at + 1) + escape + source.slice(at + 2));
  };
  let noted = "";
  let done = 0;
  for (const match of source.matchAll(source.includes("Promise") ? THROW_OR_CATCH : THROW)) {
    const { 0: text, 1: caught, index } = match;
    if (!isKeyword(index)) continue;
    const end = index + text.length;
    noted += source.slice(done, end) + (caught ? ` ${hook}.thrown = ${caught};` : ` ${hook}.thrown =`);
    done = end;
  }
  // A syntax error makes everything seem a keyword, and is best shown in the source as it was.
  return done > 0 && parses(source) ? noted + source.slice(done) : source;
}

/** What one load of a file shows of itself through the additions. */
class Scope {
  /** @type {((expression: string, realEval: unknown) => unknown) | undefined} */
  evaluate;

  /** @param {unknown} value */
  set thrown(value) {
    noteThrown(value);
  }

  /**
   * What a top-level name holds, or undefined if there is none.
   * @param {string} name
   */
  peek(name) {
    const globalEval = host.global.eval;
    const isReplaced = globalEval !== host.eval;
    try {
      if (isReplaced) Reflect.set(host.global, "eval", host.eval);
      return this.evaluate?.(name, host.eval);
    } catch {
      return undefined;
    } finally {
      if (isReplaced) Reflect.set(host.global, "eval", globalEval);
    }
  }
}

module.exports = { HOOK, LINE_OFFSET, Scope, instrument };
