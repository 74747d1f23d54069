// Finds a function that was written inside a class such as `Solution`, a namespace or an object.
"use strict";

const host = require("./host.cjs");
const { isClass, spellings } = require("./names.cjs");

/** esbuild makes a `var` of a namespace, and `imports.rs` lists a file's imports. */
const DECLARED = /^(?:export\s+)?(?:default\s+)?(?:class|const|let|var|function)\s+([\w$]+)|"([\w$]+)": \(\) => require/gm;
const FUNCTION_FIELD = /(?:[{;}\n]\s*|this\.)([\w$]+)\s*=\s*(?:async\b|function\b|(?:\([^)]*\)|[\w$]+)\s*=>)/g;
const MAX_DEPTH = 3;
/** An object with more keys than this is data. */
const MAX_KEYS = 200;

/**
 * @param {import("./loading/loader.cjs").Loaded} entry
 * @param {import("./loading/sources.cjs").Sources} sources
 * @param {string} name
 * @returns {Function | undefined}
 */
function findMethod(entry, sources, name) {
  const declared = [...sources.text(sources.entry).matchAll(DECLARED)].map(([, own, imported]) => own ?? imported);
  const valueOf = (/** @type {string} */ each) => entry.peek(each) ?? entry.imported(each);
  const exports = entry.exports();
  let owners = [valueOf("Solution"), exports?.default, exports, ...declared.map(valueOf)].filter(canOwn);
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    for (const owner of owners) {
      const found = spellings(name).map((key) => methodOf(owner, key, sources));
      if (found.some(Boolean)) return found.find(Boolean);
    }
    owners = [...new Set(owners.flatMap(namespacesIn))];
  }
  return undefined;
}

/** @param {any} value */
function canOwn(value) {
  return Object(value) === value && !Array.isArray(value) && !host.isTypedArray(value) && !host.isProxy(value);
}

/**
 * @param {any} owner
 * @returns {unknown[]}
 */
function namespacesIn(owner) {
  const keys = Object.keys(owner).slice(0, MAX_KEYS);
  const capitalised = keys.filter((key) => /^[A-Z]/.test(key));
  return capitalised.map((key) => owner[key]).filter(canOwn);
}

/**
 * @param {any} owner
 * @param {string} key
 * @param {import("./loading/sources.cjs").Sources} sources
 * @returns {Function | undefined}
 */
function methodOf(owner, key, sources) {
  // The `join` of an array or of Node's `path` is not the student's.
  const isWritten = (/** @type {unknown} */ value) =>
    typeof value === "function" && sources.files.some((file) => sources.text(file).includes(sourceOf(value)));
  const member = owner[key];
  if (isWritten(member)) return isClass(member) ? member : Function.prototype.bind.call(member, owner);
  // A class whose constructor needs arguments is data, and its methods are not the functions that were asked for.
  if (!isClass(owner) || owner.length > 0) return undefined;
  const isField = [...sourceOf(owner).matchAll(FUNCTION_FIELD)].some(([, field]) => field === key);
  if (!isField && !isWritten(inherited(owner.prototype, key))) return undefined;
  return host.adopt((/** @type {unknown[]} */ ...args) => {
    const instance = Reflect.construct(owner, []);
    return Reflect.apply(instance[key], instance, args);
  });
}

/**
 * Reads `key` without running a getter, which would have no instance to work on.
 * @param {object | null} object
 * @param {string} key
 */
function inherited(object, key) {
  while (object && !Object.hasOwn(object, key)) object = Object.getPrototypeOf(object);
  return object && Reflect.getOwnPropertyDescriptor(object, key)?.value;
}

/** @param {Function} callee */
const sourceOf = (callee) => Function.prototype.toString.call(callee);

module.exports = { findMethod };
