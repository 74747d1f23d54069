// Finds what a step names, in snake_case or camelCase, exported or not.
"use strict";

const { explained } = require("./faults/intent.cjs");
const host = require("./host.cjs");
const { isUntouched } = require("./tripwire.cjs");

/** @typedef {import("./loading/loader.cjs").Loaded} Loaded */

const MAX_KNOWN_MEMBERS = 500;
/** What an export that was given no name is called. The last is esbuild's word. */
const NAMELESS = ["", "default", "__default"];
const BUILT_IN_GLOBALS = new Set(Object.getOwnPropertyNames(host.global));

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

/**
 * @param {Loaded} entry
 * @param {string} name
 */
function findGlobal(entry, name) {
  const exports = entry.exports();
  const holders = [exports, exports?.default];
  for (const spelling of spellings(name)) {
    for (const holder of holders) {
      if (holder && Object.hasOwn(holder, spelling)) return holder[spelling];
      const isSoleExport = typeof holder === "function" && [spelling, ...NAMELESS].includes(holder.name);
      if (isSoleExport && findUnexported(entry, name) === undefined) return holder;
    }
  }
  const value = findUnexported(entry, name);
  if (value !== undefined) return value;
  const unknown = spellings(name)[1];
  throw missing(`\`${unknown}\` is not defined`, { unknown });
}

/**
 * @param {Loaded} entry
 * @param {string} name
 */
function findUnexported(entry, name) {
  for (const spelling of spellings(name)) {
    const value = entry.peek(spelling);
    if (value !== undefined && !isBuiltIn(spelling, value)) return value;
    const imported = entry.imported(spelling);
    if (imported !== undefined) return imported;
  }
  return undefined;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function isBuiltIn(name, value) {
  return BUILT_IN_GLOBALS.has(name) && !isUntouched(host.global, name) && value === host.global[name];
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

module.exports = { findGlobal, findMember, missing, spellingIn };
