// A dict as an argument. The student may take it for an object or for a Map, and both must work.
"use strict";

const host = require("../host.cjs");
const { cloneWithDicts } = require("./clone.cjs");
const { cloning, dicts } = require("./dicts.cjs");
const { Entries } = require("./entries.cjs");
const { spellingOf } = require("./spelling.cjs");

/** How many reads of a member are looked into before the rest are taken on trust: in a load, and of one dict. */
const CHECKS_IN_LOAD = 1000;
const CHECKS_OF_DICT = 4;

/** @param {any} dict */
const entriesOf = (dict) => /** @type {Entries} */ (dicts.get(dict));

/** @type {Record<PropertyKey, (...args: any[]) => unknown>} */
const METHODS = {
  has(key) {
    return entriesOf(this).has(key);
  },
  get(key) {
    return entriesOf(this).get(key);
  },
  set(key, value) {
    entriesOf(this).set(key, value);
    return this;
  },
  delete(key) {
    return entriesOf(this).delete(key);
  },
  clear() {
    for (const [key] of entriesOf(this).pairs()) entriesOf(this).delete(key);
  },
  keys() {
    return Reflect.apply(host.mapMethods.keys, entriesOf(this).map, []);
  },
  values() {
    return Reflect.apply(host.mapMethods.values, entriesOf(this).map, []);
  },
  entries() {
    return Reflect.apply(host.mapMethods.entries, entriesOf(this).map, []);
  },
  forEach(visit, receiver) {
    Map.prototype.forEach.call(entriesOf(this).map, (value, key) => Reflect.apply(visit, receiver, [value, key, this]));
  },
  [Symbol.iterator]() {
    return Reflect.apply(host.mapMethods.entries, entriesOf(this).map, []);
  },
  [Symbol.toPrimitive]() {
    return "[object Object]";
  },
};
Object.setPrototypeOf(METHODS, null);
// Every load shares them.
for (const key of Reflect.ownKeys(METHODS)) Object.freeze(host.adopt(METHODS[key]));

/** The names that may mean either a key or a member, of a Map or of any object. */
const MEMBERS = new Set(["size", ...Object.keys(METHODS), ...Object.getOwnPropertyNames(Object.prototype)]);

/** Makes the dicts of one load. */
class DictMaker {
  /**
   * How often each name has been found to mean the member.
   * @type {Map<string, number>}
   */
  memberReads = new Map();

  /** @param {import("../loading/sources.cjs").Sources} sources */
  constructor(sources) {
    this.sources = sources;
    cloning.clone = (value, cloneOther) => cloneWithDicts(value, () => this.make([]), cloneOther);
  }

  /** @param {unknown[]} items Keys and values in turn. */
  make(items) {
    const entries = new Entries();
    for (let at = 0; at < items.length; at += 2) entries.set(items[at], items[at + 1]);
    // No object could hold these keys.
    if (entries.keyByName.size < entries.size) return entries.map;
    const dict = new Proxy(entries.object, new Traps(entries, this));
    dicts.add(dict, entries);
    return dict;
  }
}

/** @implements {ProxyHandler<any>} */
class Traps {
  isUsedAsObject = false;
  memberReads = 0;

  /**
   * @param {Entries} entries
   * @param {DictMaker} maker
   */
  constructor(entries, maker) {
    this.entries = entries;
    this.maker = maker;
  }

  /** @type {(object: any, name: string | symbol, receiver: unknown) => unknown} */
  get(object, name, receiver) {
    if (typeof name === "symbol") return object[name] ?? METHODS[name];
    if (!MEMBERS.has(name)) {
      this.isUsedAsObject = true;
      return object[name];
    }
    const isKey = Object.hasOwn(object, name);
    if (!this.meansMember(name, isKey)) return isKey ? object[name] : undefined;
    if (name === "size") return this.entries.size;
    return METHODS[name] ?? Reflect.get(host.objectPrototype, name, receiver);
  }

  /**
   * A key of that name gives way only to a call.
   * @param {string} name
   * @param {boolean} isKey
   */
  meansMember(name, isKey) {
    if (isKey && name === "size") return false;
    const { memberReads, sources } = this.maker;
    const readsInLoad = memberReads.get(name) ?? 0;
    // To look takes microseconds, which is too long for a hot loop.
    const isOnlyMap = !this.isUsedAsObject && this.memberReads >= CHECKS_OF_DICT;
    const isGuard = name === "hasOwnProperty" && !isKey;
    if (readsInLoad >= CHECKS_IN_LOAD && (isOnlyMap || isGuard)) return true;

    const spelling = spellingOf(sources, name, Traps.prototype.get);
    if (spelling === "computed" || (spelling === "dotted" && isKey)) {
      this.isUsedAsObject = true;
      return false;
    }
    this.memberReads++;
    memberReads.set(name, readsInLoad + 1);
    return true;
  }

  /** @type {(object: any, name: string | symbol) => boolean} */
  has(object, name) {
    return Object.hasOwn(object, name) || name === Symbol.iterator;
  }

  /** @type {(object: any, name: string | symbol, value: unknown, receiver: any) => boolean} */
  set(object, name, value, receiver) {
    const isOwn = Object.hasOwn(object, name) && dicts.get(receiver) === this.entries;
    if (isOwn) return Reflect.set(object, name, value) && this.copyProperty(name);
    // Unlike assignment, this makes an entry even of `__proto__`.
    return Reflect.defineProperty(receiver, name, { value, writable: true, enumerable: true, configurable: true });
  }

  /** @type {(object: any, name: string | symbol, descriptor: PropertyDescriptor) => boolean} */
  defineProperty(object, name, descriptor) {
    return Reflect.defineProperty(object, name, descriptor) && this.copyProperty(name);
  }

  /** @param {string | symbol} name */
  copyProperty(name) {
    if (typeof name === "string") this.entries.copyProperty(name);
    return true;
  }

  /** @type {(object: any, name: string | symbol) => boolean} */
  deleteProperty(object, name) {
    return typeof name === "string" ? this.entries.deleteProperty(name) : Reflect.deleteProperty(object, name);
  }

  /** @param {object} object */
  ownKeys(object) {
    return [...this.entries.keyByName.keys(), ...Object.getOwnPropertySymbols(object)];
  }
}

module.exports = { DictMaker };
