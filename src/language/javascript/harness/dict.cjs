// A dict as an argument. The student may take it for an object or for a Map, and both must work.
"use strict";

const MAP_METHOD = /(?<!Object)\.(?:(?:get|set|has|delete|keys|values|entries|forEach)\(|size\b)/;

const ORDINARY = { enumerable: true, writable: true, configurable: true };

/** @type {boolean | undefined} */
let usesMaps;

/**
 * A plain object that can also be iterated and, where that could matter, has a Map's methods.
 * They are left off otherwise, as looking up a key such as "size" would find them.
 * @param {any[]} items Keys and values in turn.
 * @param {import("./load.cjs").Submission} submission
 */
function dict(items, submission) {
  /** @type {[any, any][]} */
  const pairs = Array.from({ length: items.length / 2 }, (_, at) => [items[2 * at], items[2 * at + 1]]);
  const numeric = pairs.length > 0 && pairs.every(([key]) => typeof key === "number");
  if (!numeric && pairs.some(([key]) => typeof key !== "string")) return new Map(pairs);
  usesMaps ??= submission.files.some((file) => MAP_METHOD.test(submission.source(file)));

  const object = Object.fromEntries(pairs);
  const has = (/** @type {any} */ key) => Object.prototype.propertyIsEnumerable.call(object, key);
  const asMap = () => new Map(Object.entries(object).map(([key, value]) => [numeric ? Number(key) : key, value]));
  /** @type {Record<string, (...values: any[]) => unknown>} */
  const methods = {
    has,
    get: (key) => (has(key) ? object[key] : undefined),
    set: (key, value) => Object.defineProperty(object, key, { value, ...ORDINARY }),
    delete: (key) => has(key) && delete object[key],
    keys: () => asMap().keys(),
    values: () => asMap().values(),
    entries: () => asMap().entries(),
    forEach: (visit) => asMap().forEach(visit),
  };
  /** @type {(name: PropertyKey, get: () => unknown) => void} */
  const offer = (name, get) => {
    // Assigning to the name makes it an entry like any other.
    const set = (/** @type {unknown} */ value) => void methods.set(name, value);
    if (!has(name)) Object.defineProperty(object, name, { get, set, configurable: true });
  };
  offer(Symbol.iterator, () => methods.entries);
  if (usesMaps) {
    Object.entries(methods).forEach(([name, method]) => offer(name, () => method));
    offer("size", () => Object.keys(object).length);
  }
  return object;
}

module.exports = { dict };
