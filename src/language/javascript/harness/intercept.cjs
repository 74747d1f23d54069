// Puts the harness between the submission and a built-in function.
"use strict";

const { adopt } = require("./host.cjs");

/**
 * Has every call of `owner[key]` go to `around`, whose `proceed` makes the call as it was meant.
 * @param {any} owner
 * @param {PropertyKey} key
 * @param {(proceed: () => any, args: any[], receiver: any) => unknown} around
 */
function intercept(owner, key, around) {
  const original = owner[key];
  if (typeof original !== "function") return;
  const { method } = {
    method(/** @type {unknown[]} */ ...args) {
      return around(() => Reflect.apply(original, this, args), args, this);
    },
  };
  // Besides its name, a function of Node's may tell `util.promisify` how to treat it.
  for (const property of Reflect.ownKeys(original)) {
    const descriptor = Reflect.getOwnPropertyDescriptor(original, property);
    if (descriptor && property !== "prototype") Reflect.defineProperty(method, property, descriptor);
  }
  owner[key] = adopt(method);
}

module.exports = { intercept };
