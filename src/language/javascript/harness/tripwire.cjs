// Tells when a property is first used.
"use strict";

const { adopt, newObject } = require("./host.cjs");

/** @type {WeakSet<Function>} */
const wires = new WeakSet();

/**
 * At the first read or write of `owner[key]`, puts the property back as it was and calls `onTouch`.
 * @param {any} owner
 * @param {string} key
 * @param {() => void} onTouch
 */
function onFirstTouch(owner, key, onTouch) {
  const original = Reflect.getOwnPropertyDescriptor(owner, key);
  if (!original?.configurable) return;
  /** @returns {boolean} False if `owner` has been frozen meanwhile. */
  const trip = () => {
    // V8 optimises a global as a constant only if it is new.
    const isRestored =
      Reflect.isExtensible(owner) && Reflect.deleteProperty(owner, key) && Reflect.defineProperty(owner, key, original);
    onTouch();
    return isRestored;
  };
  const get = adopt(() => Reflect.get(trip() ? owner : Object.defineProperty({}, key, original), key, owner));
  const set = adopt((/** @type {unknown} */ value) => trip() && Reflect.set(owner, key, value));
  wires.add(get);
  Reflect.defineProperty(owner, key, { get, set });
}

/**
 * @param {object} owner
 * @param {string} key
 */
function isUntouched(owner, key) {
  const get = Reflect.getOwnPropertyDescriptor(owner, key)?.get;
  return get !== undefined && wires.has(get);
}

/**
 * A copy of `original` that tells of the use of any property but the `harmless` ones.
 * @param {object} original
 * @param {string[]} harmless
 * @param {() => void} onOtherUse
 */
function wiredCopy(original, harmless, onOtherUse) {
  const copy = newObject();
  for (const key of Object.getOwnPropertyNames(original)) {
    Reflect.defineProperty(copy, key, { ...Reflect.getOwnPropertyDescriptor(original, key), configurable: true });
    if (!harmless.includes(key)) onFirstTouch(copy, key, onOtherUse);
  }
  return copy;
}

module.exports = { isUntouched, onFirstTouch, wiredCopy };
