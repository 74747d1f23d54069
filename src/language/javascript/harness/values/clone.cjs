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
    if (typeof value !== "object" || value === null) return Object(value) === value ? cloneOther(value) : value;
    if (copies.has(value)) return copies.get(value);
    /** @type {<T>(copy: T) => T} */
    const noted = (copy) => {
      copies.set(value, copy);
      return copy;
    };
    const entries = dicts.get(value);
    if (entries) {
      const copy = noted(newDict());
      for (const [key, item] of entries.pairs()) dicts.get(copy)?.set(clone(key), clone(item));
    } else if (host.isMap(value)) {
      const copy = noted(new host.Map());
      Map.prototype.forEach.call(value, (item, key) => Map.prototype.set.call(copy, clone(key), clone(item)));
    } else if (host.isSet(value)) {
      const copy = noted(new host.Set());
      Set.prototype.forEach.call(value, (item) => Set.prototype.add.call(copy, clone(item)));
    } else if (Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]") {
      const copy = noted(Array.isArray(value) ? Object.assign(host.newArray(), { length: value.length }) : host.newObject());
      for (const key of Object.keys(value)) {
        const descriptor = { value: clone(Reflect.get(value, key)), writable: true, enumerable: true, configurable: true };
        Object.defineProperty(copy, key, descriptor);
      }
    } else {
      noted(cloneOther(value));
    }
    return copies.get(value);
  }

  return clone(whole);
}

module.exports = { cloneWithDicts };
