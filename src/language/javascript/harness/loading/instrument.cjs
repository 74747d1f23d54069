// Adds to a file's source, so that the harness can read its top-level names.
// No line of the student's changes its number.
"use strict";

const host = require("../host.cjs");

/** The name under which a file's additions find its `Scope`. */
const HOOK = "__grade";
/** The addition has a line of its own. It must come first, as a script may `return` at any point. */
const LINE_OFFSET = -1;

const STRICT = /^(?:\s|;|\/\/.*[\r\n]|\/\*(?:[^*]|\*(?!\/))*\*\/)*(["'])use strict\1/;
const PEEK = '(__name) => eval("() => " + __name)';
/** Outside strict mode, a file may have an `eval` of its own. */
const SLOPPY_PEEK =
  '(__name, __eval) => __name === "eval" ? () => eval : ((eval) => eval("() => " + __name))(__eval)';

/**
 * @param {string} source
 * @param {"script" | "module"} kind
 * @param {string[]} [borrowed] The names of CommonJS that a module is to have.
 */
function instrument(source, kind, borrowed = []) {
  const hook = kind === "module" ? `import.meta.${HOOK}` : HOOK;
  const isStrict = kind === "module" || STRICT.test(source);
  const opening = isStrict ? `"use strict"; ${hook}.readerOf = ${PEEK};` : `${hook}.readerOf = ${SLOPPY_PEEK};`;
  const loan = borrowed.length > 0 ? ` let { ${borrowed.join(", ")} } = ${hook}.load.commonJs();` : "";
  return `${opening}${loan}\n${source}`;
}

/** What one load of a file shows of itself through the additions. */
class Scope {
  /** @type {((name: string, realEval: unknown) => () => unknown) | undefined} */
  readerOf;
  /**
   * Each is compiled once, as V8's list of what it has compiled would be weighed under `memory: bounded`.
   * @type {Map<string, () => unknown>}
   */
  readers = new Map();
  /**
   * What a TypeScript file imports, which has no top-level name once it is CommonJS.
   * @type {Record<string, () => unknown> | undefined}
   */
  imports;
  /** @type {object | undefined} */
  #meta;

  /** @param {{meta: () => object, commonJs: () => object}} load Makes what the file's kind of module lacks. */
  constructor(load) {
    this.load = load;
  }

  /** What stands for `import.meta` once TypeScript is CommonJS. */
  get meta() {
    return (this.#meta ??= this.load.meta());
  }

  /**
   * What a top-level name holds, or undefined if there is none.
   * @param {string} name
   */
  peek(name) {
    if (this.readerOf && !this.readers.has(name)) this.readers.set(name, this.makeReader(name) ?? (() => undefined));
    try {
      return this.readers.get(name)?.();
    } catch {
      return undefined;
    }
  }

  /**
   * Undefined if no variable could have that name.
   * @param {string} name
   */
  makeReader(name) {
    const globalEval = host.global.eval;
    const isReplaced = globalEval !== host.eval;
    try {
      if (isReplaced) Reflect.set(host.global, "eval", host.eval);
      return this.readerOf?.(name, host.eval);
    } catch {
      return undefined;
    } finally {
      if (isReplaced) Reflect.set(host.global, "eval", globalEval);
    }
  }

  /**
   * What was imported under a name, or undefined if that was only a type.
   * @param {string} name
   */
  imported(name) {
    try {
      return this.imports?.[name]?.();
    } catch {
      return undefined;
    }
  }
}

module.exports = { HOOK, LINE_OFFSET, Scope, instrument };
