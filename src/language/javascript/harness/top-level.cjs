// Finds a function, class or constant that a step names, exported or not.
"use strict";

const host = require("./host.cjs");
const { isClass, spellingIn, spellings } = require("./names.cjs");
const { isUntouched } = require("./tripwire.cjs");

/** What an export that was given no name is called. The last is esbuild's word. */
const NAMELESS = ["", "default", "__default"];
const BUILT_IN_GLOBALS = new Set(Object.getOwnPropertyNames(host.global));

class TopLevel {
  /**
   * What was found inside a class, a namespace or an object, as that is slow to look for.
   * @type {Map<string, Function | undefined>}
   */
  methods = new Map();

  /**
   * @param {import("./loading/loader.cjs").Loaded} entry
   * @param {import("./loading/sources.cjs").Sources} sources
   * @param {(value: unknown) => boolean} isOurs Whether the harness put a global there.
   */
  constructor(entry, sources, isOurs) {
    this.entry = entry;
    this.sources = sources;
    this.isOurs = isOurs;
  }

  /**
   * @param {string} name
   * @returns {unknown} Undefined if there is none.
   */
  find(name) {
    const named = this.named(name);
    return named === undefined ? (this.method(name) ?? this.holders().find(isNameless)) : named;
  }

  /**
   * A nameless export may instead be the function that was asked for, or a class that holds it.
   * @param {import("./values/objects.cjs").Class} kind
   */
  findClass({ name, fields }) {
    const found = this.find(name);
    if (!isNameless(found)) return found;
    return isClass(found) && fields.some((field) => hasField(found, field)) ? found : undefined;
  }

  /** @param {string} name */
  method(name) {
    const { entry, sources, methods } = this;
    if (!methods.has(name)) methods.set(name, require("./methods.cjs").findMethod(entry, sources, name));
    return methods.get(name);
  }

  holders() {
    const exports = this.entry.exports();
    return [exports, exports?.default];
  }

  /** @param {string} name */
  named(name) {
    const holders = this.holders();
    for (const spelling of spellings(name)) {
      for (const holder of holders) {
        if (holder && Object.hasOwn(holder, spelling)) return memberOf(holder, spelling);
        if (typeof holder === "function" && holder.name === spelling) return this.unexported(name) ?? holder;
      }
    }
    return this.unexported(name);
  }

  /** @param {string} name */
  unexported(name) {
    for (const spelling of spellings(name)) {
      const value = this.entry.peek(spelling);
      if (value !== undefined && !isBuiltIn(spelling, value) && !this.isOurs(value)) return value;
      const imported = this.entry.imported(spelling);
      if (imported !== undefined) return imported;
    }
    return undefined;
  }
}

/** @param {unknown} value */
function isNameless(value) {
  return typeof value === "function" && NAMELESS.includes(value.name);
}

/**
 * Goes by the class's text, as making an instance could change what the steps see.
 * @param {Function} kind
 * @param {string} field
 */
function hasField(kind, field) {
  if (spellingIn(kind.prototype, field)) return true;
  const source = Function.prototype.toString.call(kind);
  // A class that holds a solution takes no arguments, and its functions name the fields of other objects.
  const maySolve = kind.length === 0 && /\(|=>/.test(source);
  const owner = maySolve ? String.raw`this(\.|, ")` : "";
  return spellings(field).some((each) => new RegExp(String.raw`\b${owner}${each}\b`).test(source));
}

/**
 * A method keeps its owner.
 * @param {any} owner
 * @param {string} key
 */
function memberOf(owner, key) {
  const member = owner[key];
  const isMethod = typeof member === "function" && !isClass(member);
  const needsOwner = isMethod && Function.prototype.toString.call(member).includes("this");
  return needsOwner ? Object.assign(Function.prototype.bind.call(member, owner), member) : member;
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function isBuiltIn(name, value) {
  return BUILT_IN_GLOBALS.has(name) && !isUntouched(host.global, name) && value === host.global[name];
}

module.exports = { TopLevel };
