// Spells what a step names in snake_case and camelCase, and finds an object's members.
"use strict";

const { explained } = require("./faults/intent.cjs");
const host = require("./host.cjs");

const MAX_KNOWN_MEMBERS = 500;

/** @type {Map<string, string[]>} */
const spellingsByName = new Map();

/**
 * The name as it is written, and in camelCase.
 * @param {string} name
 */
function spellings(name) {
  let both = spellingsByName.get(name);
  if (!both) {
    both = [name, name.replace(/(?<=[a-z\d])_([a-z\d])/g, (_, letter) => letter.toUpperCase())];
    spellingsByName.set(name, both);
  }
  return both;
}

/**
 * The error of a step that names something which the submission does not have.
 * @param {string} message
 * @param {{unknown: string, known?: string[]}} [misspelling]
 */
function missing(message, misspelling) {
  return explained(new Error(message), { cause: "missing", ...misspelling });
}

/** @param {string} name */
function notDefined(name) {
  const unknown = spellings(name)[1];
  return missing(`\`${unknown}\` is not defined`, { unknown });
}

/**
 * @param {unknown} callee
 * @returns {callee is Function}
 */
function isClass(callee) {
  if (typeof callee !== "function" || !callee.prototype) return false;
  return /^[A-Z]/.test(callee.name) || Function.prototype.toString.call(callee).startsWith("class");
}

/**
 * @param {object} holder
 * @param {string} name
 */
function spellingIn(holder, name) {
  return spellings(name).find((each) => each in holder);
}

/**
 * @param {any} owner
 * @param {string} name
 */
function findMember(owner, name) {
  const holder = host.Object(owner);
  const spelling = spellingIn(holder, name);
  if (spelling) return holder[spelling];
  const namesOf = (/** @type {unknown} */ each) => Object.getOwnPropertyNames(each ?? {}).slice(0, MAX_KNOWN_MEMBERS);
  const known = [...namesOf(holder), ...namesOf(Object.getPrototypeOf(holder))];
  const type = typeof owner === "function" ? owner.name : (owner?.constructor?.name ?? String(owner));
  const unknown = spellings(name)[1];
  throw missing(`${type} has no \`${unknown}\``, { unknown, known });
}

module.exports = { findMember, isClass, missing, notDefined, spellingIn, spellings };
