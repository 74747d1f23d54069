// Compiles a file as CommonJS if it can be, and otherwise as an ES module.
"use strict";

const { explained } = require("../faults/intent.cjs");
const host = require("../host.cjs");
const { HOOK, LINE_OFFSET, instrument } = require("./instrument.cjs");

const COMMON_JS = ["exports", "require", "module", "__filename", "__dirname"];
const REDECLARED = /^Identifier '(\w+)' has already been declared/;
const NEEDS_MODULE = /import statement|token 'export'|import\.meta|await is only valid/;
/** How the grader starts what it lays in place of a TypeScript file with a syntax error. The message follows. */
const UNPARSABLE = "//grade:unparsable ";
const MODULE_SYNTAX = /^import\b[^;]*?["'];?$|^export\s*[{*].*|^export( default)?|\bawait\b/gm;

/**
 * @typedef {object} Compiled
 * @property {string} code The source as V8 has it.
 * @property {Function} [run] The body of a CommonJS module. An ES module is made anew from `code` for each load.
 */

/**
 * @param {string} file
 * @param {string} source
 * @param {(name: string) => Promise<any>} importer
 * @returns {Compiled}
 */
function compile(file, source, importer) {
  if (source.startsWith(UNPARSABLE)) {
    throw explained(new SyntaxError(source.slice(UNPARSABLE.length)), { cause: "unloadable", frames: [{ file, line: 1 }] });
  }
  if (file.endsWith(".mjs")) return compileModule(file, source);
  try {
    return compileScript(file, source, importer);
  } catch (error) {
    const looksLikeModule = NEEDS_MODULE.test(messageOf(error)) || /^(import|export)\s/m.test(source);
    if (looksLikeModule || !errorIn(source, parseModule)) return compileModule(file, source);
    throw unparsable(error, file);
  }
}

/** @param {string} file */
const isTypeScript = (file) => /\.[cm]?ts$/.test(file);

/**
 * @param {string} file
 * @param {string} source
 * @param {(name: string) => Promise<any>} importer
 * @param {string[]} parameters
 * @returns {Compiled}
 */
function compileScript(file, source, importer, parameters = COMMON_JS) {
  const code = instrument(source, "script");
  const options = {
    filename: file,
    lineOffset: LINE_OFFSET,
    importModuleDynamically: source.includes("import") ? importer : undefined,
  };
  try {
    return { code, run: host.compileFunction(code, [...parameters, HOOK], options) };
  } catch (error) {
    // TypeScript that was written as an ES module may have its own `__dirname`.
    const taken = REDECLARED.exec(messageOf(error))?.[1];
    if (!taken || !isTypeScript(file) || !parameters.includes(taken)) throw error;
    const others = parameters.map((name) => (name === taken ? `${HOOK}_${name}` : name));
    return compileScript(file, source, importer, others);
  }
}

/**
 * @param {string} file
 * @param {string} source
 */
function compileModule(file, source) {
  const error = errorIn(source, parseModule);
  if (!error) return { code: instrument(source, "module", isTypeScript(file) ? undeclaredIn(source) : []) };
  // Node hides the line of a module's syntax error. Without its imports and exports, a script has the same one.
  const script = source.replace(MODULE_SYNTAX, (text) => text.replace(/./g, " "));
  throw unparsable(errorIn(`"use strict";${script}`, (text) => host.compileFunction(text, [], {})) ?? error, file);
}

/**
 * The names of CommonJS that a module uses and does not declare.
 * @param {string} source
 */
function undeclaredIn(source) {
  return COMMON_JS.filter((name) => source.includes(name) && !errorIn(`let ${name};${source}`, parseModule));
}

/** @param {string} text */
const parseModule = (text) => new host.SourceTextModule(text, {});

/**
 * @param {string} text
 * @param {(text: string) => unknown} parse
 */
function errorIn(text, parse) {
  try {
    parse(text);
    return undefined;
  } catch (error) {
    return error;
  }
}

/** @param {any} error */
const messageOf = (error) => String(error.message);

/**
 * @param {any} error
 * @param {string} file
 */
function unparsable(error, file) {
  const line = Number(/^.*:(\d+)\n/.exec(error.stack)?.[1] ?? 0);
  return explained(error, { cause: "unloadable", frames: [{ file, line }] });
}

module.exports = { compile, isTypeScript };
