// `structuredClone` for a value with dicts in it. The real one refuses any proxy.
"use strict";

const host = require("../host.cjs");
const { dicts } = require("./dicts.cjs");

/**
 * @param {unknown} whole
 * @param {() => any} newDict
 * @param {(value: unknown) => unknown} cloneOther For what cannot have a dict in it.
 */
function cloneWithDicts(whole, newDict, cloneOther) {
  const copies = new Map();

  /** @type {(value: any) => unknown} */
  function clone(value) {
    if (Object(value) !== value && typeof value !== "symbol") return value;
    if (copies.has(value)) return copies.get(value);
    const copy = dicts.has(value) ? newDict() : emptyLike(value);
    if (!copy) return cloneOther(value);
    copies.set(value, copy);
    fill(copy, value);
    return copy;
  }

  /** @type {(copy: any, value: any) => void} */
  function fill(copy, value) {
    const entries = dicts.get(value);
    if (entries) {
      for (const [key, item] of entries.pairs()) dicts.get(copy)?.set(clone(key), clone(item));
    } else if (host.isMap(value)) {
      Map.prototype.forEach.call(value, (item, key) => Map.prototype.set.call(copy, clone(key), clone(item)));
    } else if (host.isSet(value)) {
      Set.prototype.forEach.call(value, (item) => Set.prototype.add.call(copy, clone(item)));
    } else {
      const ordinary = { writable: true, enumerable: true, configurable: true };
      for (const key of Object.keys(value)) Object.defineProperty(copy, key, { value: clone(value[key]), ...ordinary });
    }
  }

  return clone(whole);
}

/**
 * An empty collection of the same kind, if `value` is one.
 * @param {any} value
 */
function emptyLike(value) {
  if (host.isProxy(value)) return undefined;
  if (host.isMap(value)) return new host.Map();
  if (host.isSet(value)) return new host.Set();
  if (Array.isArray(value)) return Object.assign(host.newArray(), { length: value.length });
  return Object.prototype.toString.call(value) === "[object Object]" ? host.newObject() : undefined;
}

module.exports = { cloneWithDicts };
