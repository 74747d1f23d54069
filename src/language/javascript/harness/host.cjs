// What the harness needs of the submission's realm, taken before the submission can change it.
// Only this file runs in that realm. The others have none of Node's globals, and `require` only one another.
"use strict";

const { existsSync, fstatSync, readFileSync, readSync, writeFileSync, writeSync } = require("node:fs");
const { dirname, relative, resolve } = require("node:path");
const { isMap, isNativeError, isPromise, isProxy, isSet, isTypedArray } = require("node:util/types");
const { compileFunction, SourceTextModule, SyntheticModule } = require("node:vm");

// To require `node:module` would take most of a millisecond.
const { createRequire, isBuiltin } = /** @type {typeof import("node:module")} */ (module.constructor);
const { getPrototypeOf, setPrototypeOf } = Object;
const functionPrototype = Function.prototype;
const { entries, keys, values } = Map.prototype;
const { Iterator } = /** @type {any} */ (globalThis);

module.exports = {
  global: /** @type {any} */ (globalThis),
  process,
  require,
  createRequire,
  isBuiltin,

  ...{ existsSync, fstatSync, readFileSync, readSync, writeFileSync, writeSync },
  ...{ dirname, relative, resolve, setImmediate },
  ...{ isMap, isNativeError, isPromise, isProxy, isSet, isTypedArray },
  ...{ compileFunction, SourceTextModule, SyntheticModule },
  exit: process.exit.bind(process),
  resourceUsage: process.resourceUsage,
  byteLength: Buffer.byteLength,
  /** @type {(this: Uint8Array, start: number, end: number) => string} */
  utf8Slice: /** @type {any} */ (Buffer.prototype).utf8Slice,

  ...{ Buffer, Error, Map, Object, Set, eval, parseJson: JSON.parse, objectPrototype: Object.prototype, functionPrototype },
  mapMethods: { entries, keys, values },
  /** @type {() => any[]} */
  newArray: () => [],
  /** @type {() => any} */
  newObject: () => ({}),
  /**
   * Makes a function of the harness's fit to hand to the submission.
   * @type {<F extends Function>(harnessFunction: F) => F}
   */
  adopt: (harnessFunction) => setPrototypeOf(harnessFunction, functionPrototype),

  /** Empties `RegExp.$1` and its like. */
  forgetLastMatch: () => /(?:)/.test(""),

  /** The built-ins that code can reach without naming a global: from a literal, an argument or an error. */
  withinReach: () => [
    ...[Object, Function, Array, String, Number, Boolean, BigInt, Symbol, RegExp, Promise, Map, Set, eval],
    ...[Error, AggregateError, RangeError, ReferenceError, SyntaxError, TypeError, URIError],
    ...[function* () {}, async function () {}, async function* () {}].map(getPrototypeOf),
    ...[[].keys(), ""[Symbol.iterator](), "".matchAll(/./g), new Map().keys(), new Set().keys()].map(getPrototypeOf),
    ...(Iterator ? [Iterator, ...[Iterator.from([]).drop(0), Iterator.from({ next() {} })].map(getPrototypeOf)] : []),
  ],
};
