// Starts the harness in a realm of its own, whose `Array`, `JSON` and so on are not those that a submission can replace.
// The submission runs here, in the host realm, beside Node's modules, as it would under plain `node`.
"use strict";

const { readFileSync } = require("node:fs");
const { dirname, resolve } = require("node:path");
const vm = require("node:vm");

const { compileFunction } = vm;
// Where Node has this constant, it makes the realm's globals as quick to read as any.
const realm = vm.createContext(/** @type {any} */ (vm).constants?.DONT_CONTEXTIFY);
/** @type {Record<string, {exports: unknown}>} */
const loaded = Object.create(null);
loaded[`${__dirname}/host.cjs`] = { exports: require("./host.cjs") };

/**
 * Runs one of the harness's files, once.
 * @param {string} path
 */
function load(path) {
  if (!loaded[path]) {
    const module = (loaded[path] = { exports: {} });
    const options = { __proto__: null, filename: path, parsingContext: realm };
    const run = compileFunction(readFileSync(path, "utf8"), ["require", "module"], options);
    run((/** @type {string} */ name) => load(resolve(dirname(path), name)), module);
  }
  return loaded[path].exports;
}

load(`${__dirname}/serve.cjs`);
