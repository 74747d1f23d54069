// Starts the harness in a realm of its own, whose `Array`, `JSON` and so on the submission cannot replace.
// The submission runs here, in the host realm, beside Node's modules, as it would under plain `node`.
"use strict";

const { readFileSync } = require("node:fs");
const vm = require("node:vm");

const { compileFunction } = vm;
// Where Node has this constant, it makes the realm's globals as quick to read as any.
const realm = vm.createContext(/** @type {any} */ (vm).constants?.DONT_CONTEXTIFY);

/** @type {Record<string, {exports: unknown}>} */
const loaded = Object.create(null);
loaded["host.cjs"] = { exports: require("./host.cjs") };

// This runs after the submission has, too, so it takes its string methods from the other realm.
const { lastIndexOf, slice, startsWith } = vm.runInContext("String.prototype", realm);

/**
 * Runs one of the harness's files, once. They lie at most one folder deep.
 * @param {string} file
 */
function load(file) {
  if (!loaded[file]) {
    const module = (loaded[file] = { exports: {} });
    const filename = `${__dirname}/${file}`;
    const options = { __proto__: null, filename, parsingContext: realm };
    const run = compileFunction(readFileSync(filename, "utf8"), ["require", "module"], options);
    const folder = slice.call(file, 0, lastIndexOf.call(file, "/") + 1);
    /** @param {string} name */
    const require = (name) => load(startsWith.call(name, "../") ? slice.call(name, 3) : folder + slice.call(name, 2));
    run(require, module);
  }
  return loaded[file].exports;
}

load("serve.cjs");
