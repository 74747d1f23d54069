// Watches the global object. Each global costs nothing until the submission first uses it.
"use strict";

const host = require("../host.cjs");
const { onFirstTouch, wiredCopy } = require("../tripwire.cjs");

const { global } = host;

/** Those of the language's own globals that leave work for later, or can do more than a snapshot shows. */
const OPAQUE = ["globalThis", "Atomics", "FinalizationRegistry", "Intl", "Reflect", "WeakRef", "WebAssembly"];
const PRINTERS = ["log", "info", "debug", "warn", "error"];

/**
 * @typedef {object} Watcher
 * @property {(value: unknown) => void} watch For a value whose state is all in its properties.
 * @property {(value: unknown) => boolean} isWatching
 * @property {() => void} spoil For any other.
 * @property {() => void} expectBuffers
 */

class Globals {
  /**
   * What each should be. That of a class which is left unread is unknown.
   * @type {Map<PropertyKey, PropertyDescriptor | undefined>}
   */
  expected = new Map();
  prototype = Object.getPrototypeOf(global);

  /**
   * @param {Set<string>} words Those in the submission's source.
   * @param {Watcher} watcher
   */
  constructor(words, watcher) {
    this.watcher = watcher;
    watcher.watch(this.prototype);
    for (const key of Reflect.ownKeys(global)) {
      // Merely to look at one of Node's classes can load it, which for some takes longer than a whole run.
      const isNodeClass = typeof key === "string" && !(key in globalThis) && /^[A-Z]/.test(key);
      if (isNodeClass && !words.has(key)) {
        this.expected.set(key, undefined);
        continue;
      }
      const isWatched = watcher.isWatching(Reflect.getOwnPropertyDescriptor(global, key)?.value);
      if (typeof key === "string" && !isWatched) onFirstTouch(global, key, () => this.onUse(key));
      this.remember(key);
    }
  }

  /** @param {PropertyKey} key */
  remember(key) {
    this.expected.set(key, Reflect.getOwnPropertyDescriptor(global, key));
  }

  /** @param {string} name */
  onUse(name) {
    const isStandard = name in globalThis && !OPAQUE.includes(name);
    if (!isStandard && name !== "structuredClone") return this.watcher.spoil();
    // Its counters, timers and groups are hidden.
    if (name === "console") global.console = wiredCopy(global.console, PRINTERS, this.watcher.spoil);
    if (/Array/.test(name)) this.watcher.expectBuffers();
    this.watcher.watch(global[name]);
    this.remember(name);
  }

  /** Removes the globals that the submission made, and tells whether all is then as it was. */
  restore() {
    let [kept, isIntact] = [0, Reflect.isExtensible(global) && Object.getPrototypeOf(global) === this.prototype];
    for (const key of Reflect.ownKeys(global)) {
      const descriptor = this.expected.get(key);
      if (descriptor && !isStill(key, descriptor)) isIntact = false;
      if (this.expected.has(key)) kept++;
      else if (!Reflect.deleteProperty(global, key)) isIntact = false;
    }
    return isIntact && kept === this.expected.size;
  }
}

/**
 * @param {PropertyKey} key
 * @param {PropertyDescriptor} expected
 */
function isStill(key, expected) {
  const actual = Reflect.getOwnPropertyDescriptor(global, key);
  return actual !== undefined && Object.is(actual.value, expected.value) && actual.get === expected.get;
}

module.exports = { Globals };
