// Makes the random functions of `crypto` start from the seed too.
// Each real function is still called, to check its arguments and to make a result of the right kind.
"use strict";

const host = require("../host.cjs");
const { intercept } = require("../intercept.cjs");
const { nextWord, random } = require("./random.cjs");

/** @param {typeof import("node:crypto")} crypto */
function seedCrypto(crypto) {
  // The module's own `getRandomValues` calls this one.
  const webCrypto = Object.getPrototypeOf(crypto.webcrypto);
  intercept(webCrypto, "getRandomValues", (proceed) => fill(proceed()));
  for (const owner of [crypto, webCrypto]) intercept(owner, "randomUUID", (proceed) => uuidLike(proceed()));
  redraw(crypto, "randomBytes", (bytes) => fill(bytes));
  redraw(crypto, "randomFill", (_, [target, offset, size]) => fill(target, offset, size));
  redraw(crypto, "randomFillSync", (_, [target, offset, size]) => fill(target, offset, size));
  redraw(crypto, "randomInt", (_, [first, second]) => {
    const [least, end] = second === undefined ? [0, first] : [first, second];
    return least + Math.floor(random() * (end - least));
  });
}

/**
 * Replaces the result of a function that either returns it or passes it to a callback.
 * @param {object} owner
 * @param {string} name
 * @param {(result: any, args: any[]) => unknown} draw
 */
function redraw(owner, name, draw) {
  // Node would do the work on other threads, which finish in any order.
  const atOnce = Reflect.get(owner, name === "randomFill" ? "randomFillSync" : name);
  intercept(owner, name, (proceed, args) => {
    if (typeof args.at(-1) !== "function") return draw(proceed(), args);
    const callback = args.pop();
    host.setImmediate(callback, null, draw(Reflect.apply(atOnce, owner, args), args));
    return undefined;
  });
}

/**
 * @param {any} target A buffer, or a view of one.
 * @param {number} [offset] In its elements.
 * @param {number} [size]
 */
function fill(target, offset = 0, size = Infinity) {
  const width = target.BYTES_PER_ELEMENT ?? 1;
  const whole = new Uint8Array(target.buffer ?? target, target.byteOffset ?? 0, target.byteLength);
  const bytes = whole.subarray(offset * width, (offset + size) * width);
  for (let at = 0; at < bytes.length; at++) bytes[at] = nextWord();
  return target;
}

/**
 * Another UUID of the same version.
 * @param {string} uuid
 */
function uuidLike(uuid) {
  const digits = (/** @type {number} */ count) => Array.from({ length: count }, () => (nextWord() & 15).toString(16));
  const variant = "89ab"[nextWord() & 3];
  const groups = [digits(8), digits(4), [uuid[14], ...digits(3)], [variant, ...digits(3)], digits(12)];
  return groups.map((group) => group.join("")).join("-");
}

module.exports = { seedCrypto };
