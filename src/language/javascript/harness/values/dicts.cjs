// Knows which values are dict arguments, and has the built-ins that look for a real Map take them for one.
"use strict";

const host = require("../host.cjs");
const { intercept } = require("../intercept.cjs");
const { makeNotes } = require("../notes.cjs");

/**
 * What is behind each dict that the submission has been given.
 * @type {ReturnType<typeof makeNotes<import("./entries.cjs").Entries>>}
 */
const dicts = makeNotes();
/**
 * Set by the first dict that is made.
 * @type {{clone?: (value: unknown, cloneOther: (value: unknown) => unknown) => unknown}}
 */
const cloning = {};

function acceptDictsAsMaps() {
  const isOrdinaryInstance = Function.prototype[Symbol.hasInstance];
  const { hasInstance } = {
    /** @param {any} value */
    hasInstance(value) {
      const isMapClass = /** @type {unknown} */ (this) === host.Map;
      return isOrdinaryInstance.call(this, value) || (isMapClass && dicts.has(value));
    },
  };
  Object.defineProperty(host.Map, Symbol.hasInstance, { value: host.adopt(hasInstance), configurable: true });

  const { structuredClone } = host.global;
  intercept(host.global, "structuredClone", (proceed, [value]) => {
    try {
      return proceed();
    } catch (error) {
      if (!cloning.clone) throw error;
      return cloning.clone(value, structuredClone);
    }
  });
}

module.exports = { acceptDictsAsMaps, cloning, dicts };
