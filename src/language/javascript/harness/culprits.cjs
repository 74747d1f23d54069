// Finds the state that survives a case: a top-level variable or a static field.
"use strict";

const host = require("./host.cjs");

const { inspect } = /** @type {typeof import("node:util")} */ (host.require("node:util"));

const IN_MODULE =
  "It is declared at the top level, so all calls and instances share it. Create it in the constructor, or inside the function.";
const IN_CLASS = "It is static, so every instance shares it. Create it in the constructor.";

/** @typedef {{name: string, file: string, line: number, advice: string}} Culprit */

/**
 * Notes what each suspect holds now. The function that it returns lists those that have changed since.
 * @param {import("./loading/loader.cjs").Loader} loader
 * @param {import("./loading/sources.cjs").Sources} sources
 * @returns {() => Culprit[]}
 */
function watch(loader, sources) {
  /** @param {Culprit} suspect */
  const read = ({ file, name }) => inspect(loader.scopes.get(file)?.peek(name), { depth: 5 });
  const suspects = [...loader.scopes.keys()].flatMap((file) => suspectsIn(file, sources.text(file)));
  const before = suspects.map(read);
  return () => suspects.filter((suspect, at) => read(suspect) !== before[at]);
}

/**
 * @param {string} file
 * @param {string} source
 */
function suspectsIn(file, source) {
  /** @type {Culprit[]} */
  const suspects = [];
  let lastClass = "";
  for (const [index, text] of source.split("\n").entries()) {
    lastClass = /\bclass\s+([\w$]+)/.exec(text)?.[1] ?? lastClass;
    const field = /^\s*static\s+([\w$]+)\s*[=;]/.exec(text)?.[1];
    const variable = /^(?:export\s+)?(?:const|let|var)\s+([\w$]+)/.exec(text)?.[1];
    if (field) suspects.push({ name: `${lastClass}.${field}`, file, line: index + 1, advice: IN_CLASS });
    if (variable) suspects.push({ name: variable, file, line: index + 1, advice: IN_MODULE });
  }
  return suspects;
}

module.exports = { watch };
