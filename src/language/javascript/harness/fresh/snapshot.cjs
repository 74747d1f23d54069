// Remembers objects, with all that can be reached from them, and tells whether any has changed.
"use strict";

const { getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;
const { is } = Object;

/**
 * @typedef {object} Shape
 * @property {object} object
 * @property {object | null} prototype
 * @property {boolean} extensible
 * @property {PropertyKey[]} keys
 * @property {PropertyDescriptor[]} descriptors Empty for a plain method, which has only a name and a length.
 */

class Snapshot {
  /** @type {Set<unknown>} */
  seen = new Set();
  /** @type {Shape[]} */
  shapes = [];

  /** @param {unknown} root */
  add(root) {
    const isObject = typeof root === "function" || (typeof root === "object" && root !== null);
    if (!isObject || this.seen.has(root)) return;
    this.seen.add(root);
    const [keys, prototype] = [ownKeys(root), getPrototypeOf(root)];
    /** @type {PropertyDescriptor[]} */
    const descriptors = [];
    this.shapes.push({ object: root, prototype, extensible: isExtensible(root), keys, descriptors });
    this.add(prototype);
    if (typeof root === "function" && keys.length === 2) return;
    for (const key of keys) {
      const descriptor = getOwnPropertyDescriptor(root, key) ?? {};
      descriptors.push(descriptor);
      this.add(descriptor.value ?? descriptor.get);
      if (descriptor.set) this.add(descriptor.set);
    }
  }

  isUnchanged() {
    return this.shapes.every(hasShape);
  }
}

/** @param {Shape} shape */
function hasShape({ object, prototype, extensible, keys, descriptors }) {
  const keysNow = ownKeys(object);
  if (keysNow.length !== keys.length) return false;
  if (getPrototypeOf(object) !== prototype || isExtensible(object) !== extensible) return false;
  for (let at = 0; at < descriptors.length; at++) {
    if (keysNow[at] !== keys[at] || !hasProperty(object, keys[at], descriptors[at])) return false;
  }
  return true;
}

/**
 * @param {object} object
 * @param {PropertyKey} key
 * @param {PropertyDescriptor} expected
 */
function hasProperty(object, key, expected) {
  const actual = getOwnPropertyDescriptor(object, key);
  return (
    actual !== undefined &&
    is(actual.value, expected.value) &&
    actual.get === expected.get &&
    actual.set === expected.set &&
    actual.writable === expected.writable &&
    actual.enumerable === expected.enumerable &&
    actual.configurable === expected.configurable
  );
}

module.exports = { Snapshot, hasProperty };
