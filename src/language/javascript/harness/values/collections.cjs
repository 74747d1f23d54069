// Looks into the submission's collections without calling their methods, which it may have replaced.
"use strict";

const host = require("../host.cjs");
const { dicts } = require("./dicts.cjs");

/**
 * The real Map that `value` is, or that is behind it.
 * @param {any} value
 * @returns {Map<unknown, unknown> | undefined}
 */
function asMap(value) {
  return host.isMap(value) ? /** @type {Map<unknown, unknown>} */ (value) : dicts.get(value)?.map;
}

/**
 * Whether it is a plain object.
 * @param {unknown} value
 */
function isRecord(value) {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || prototype === host.objectPrototype;
}

/**
 * @param {unknown} value
 * @returns {value is unknown[]}
 */
function isSequence(value) {
  return Array.isArray(value) || host.isTypedArray(value);
}

/**
 * An array of the submission's realm.
 * @param {ArrayLike<unknown>} items
 */
function toArray(items) {
  const array = host.newArray();
  for (let at = 0; at < items.length; at++) array[at] = items[at];
  return array;
}

/**
 * Python's `value[at]`.
 * @param {any} value
 * @param {any} at
 */
function itemOf(value, at) {
  const map = asMap(value);
  if (map && !dicts.get(value)?.hasGuessedKeys) return Map.prototype.get.call(map, at);
  if (typeof at !== "number" || at >= 0 || isRecord(value)) return value[at];
  return isSequence(value) || typeof value === "string" ? value[value.length + at] : value.at(at);
}

/**
 * Python's `value[at] = item`.
 * @param {any} value
 * @param {any} at
 * @param {unknown} item
 */
function setItem(value, at, item) {
  const entries = dicts.get(value);
  if (entries && !entries.hasGuessedKeys) entries.set(at, item);
  else if (host.isMap(value)) Map.prototype.set.call(value, at, item);
  else value[isSequence(value) && at < 0 ? value.length + at : at] = item;
}

/**
 * Python's `list(value)`.
 * @param {any} value
 */
function itemsOf(value) {
  const map = asMap(value);
  if (map) return toArray([...Map.prototype.keys.call(map)]);
  if (Object.getPrototypeOf(value) === host.Set.prototype) return toArray([...Set.prototype.keys.call(value)]);
  if (isRecord(value) && !(Symbol.iterator in value)) return toArray(Object.keys(value));
  return toArray(isSequence(value) ? value : [...value]);
}

/**
 * Python's `len(value)`, where that is not for the value's own `size` or `length` to tell.
 * @param {any} value
 */
function lengthOf(value) {
  if (typeof value === "string") return [...value].length;
  return dicts.get(value)?.size ?? (isRecord(value) ? Object.keys(value).length : undefined);
}

module.exports = { asMap, isRecord, isSequence, itemOf, itemsOf, lengthOf, setItem };
