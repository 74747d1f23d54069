// Classes with just the interface's fields, for a submission that has them only as types or in a comment.
"use strict";

const host = require("../host.cjs");
const { spellings } = require("../names.cjs");

/** @typedef {import("./objects.cjs").Class} Class */

/**
 * Makes those of one case. As at LeetCode, the code can use that of a list or a tree without declaring it.
 * @param {Class[]} classes
 * @param {import("../loading/sources.cjs").Sources} sources
 * @returns {Map<string, Function>}
 */
function makeStandIns(classes, sources) {
  const standIns = new Map();
  for (const kind of classes) {
    const value = standInFor(kind, sources);
    standIns.set(kind.name, value);
    if (kind.is_forward.length > 0 && !(kind.name in host.global)) {
      Reflect.defineProperty(host.global, kind.name, { value, writable: true, configurable: true });
    }
  }
  return standIns;
}

/**
 * @param {Class} kind
 * @param {import("../loading/sources.cjs").Sources} sources
 */
function standInFor({ name, fields, is_forward }, sources) {
  const keys = fields.map((field) => spellings(field).findLast((each) => sources.mention(new RegExp(each))) ?? field);
  const defaults = is_forward.length > 0 ? [0, ...is_forward.map(() => null)] : [];
  const standIn = class {
    /** @param {unknown[]} values */
    constructor(...values) {
      keys.forEach((key, at) => Reflect.set(this, key, values[at] === undefined ? defaults[at] : values[at]));
    }
  };
  Object.setPrototypeOf(standIn.prototype, host.objectPrototype);
  return host.adopt(Object.defineProperty(standIn, "name", { value: name }));
}

module.exports = { makeStandIns };
