// Waits for a promise of the submission's realm without calling its `then`, which may have been replaced.
"use strict";

const { isPromise } = require("./host.cjs");

/**
 * The value comes in a box, lest it be taken for a promise in its turn.
 * @template T
 * @param {PromiseLike<T>} promise
 * @returns {Promise<{value: T}>}
 */
function settled(promise) {
  const then = isPromise(promise) ? Promise.prototype.then : promise.then;
  return new Promise((resolve, reject) => {
    Reflect.apply(then, promise, [(/** @type {T} */ value) => resolve({ value }), reject]);
  });
}

module.exports = { settled };
