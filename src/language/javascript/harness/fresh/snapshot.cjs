// Remembers objects, with all that can be reached from them, and tells whether any has changed.
//
// There are hundreds, and they are checked after every case, so the check looks only for what assignment and `delete`
// can do. The few functions that can do more report it themselves.
"use strict";

const host = require("../host.cjs");
const { intercept } = require("../intercept.cjs");

const { getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const { hasOwn, keys: enumerableKeys } = Object;

const RESHAPERS = ["defineProperty", "defineProperties", "freeze", "seal", "preventExtensions", "setPrototypeOf"];

/**
 * @typedef {object} Shape
 * @property {any} object
 * @property {object | null} prototype
 * @property {number} keyCount
 * @property {string} listing Its enumerable keys.
 * @property {PropertyKey[]} writableKeys
 * @property {unknown[]} values Those of the writable keys.
 */

class Snapshot {
  /** @type {Map<unknown, Shape>} */
  shapes = new Map();
  /**
   * The functions that have no more than a name and a length, which is most of what there is.
   * @type {Function[]}
   */
  methods = [];
  isReshaped = false;

  constructor() {
    for (const name of RESHAPERS) {
      intercept(host.Object, name, (proceed, [target]) => {
        this.isReshaped ||= this.shapes.has(target) || (typeof target === "function" && this.methods.includes(target));
        return proceed();
      });
    }
  }

  /** @param {any} object */
  add(object) {
    if (Object(object) !== object || this.shapes.has(object)) return;
    const [keys, prototype, listing] = [ownKeys(object), getPrototypeOf(object), enumerableKeys(object).join()];
    /** @type {Shape} */
    const shape = { object, prototype, keyCount: keys.length, listing, writableKeys: [], values: [] };
    this.shapes.set(object, shape);
    this.add(prototype);
    keys.forEach((key) => {
      const { value, writable, get, set } = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(object, key));
      if (writable) {
        shape.writableKeys.push(key);
        shape.values.push(value);
      }
      this.addMember(get ?? value);
      if (set) this.addMember(set);
    });
  }

  /** @param {unknown} member */
  addMember(member) {
    const isFunction = typeof member === "function" && getPrototypeOf(member) === host.functionPrototype;
    if (isFunction && !hasOwn(member, "prototype") && enumerableKeys(member).length === 0) this.methods.push(member);
    else this.add(member);
  }

  isUnchanged() {
    return !this.isReshaped && areBare(this.methods) && [...this.shapes.values()].every(hasShape);
  }
}

/** @param {Function[]} methods */
function areBare(methods) {
  const assigned = Object.assign({}, ...methods);
  const prototypes = new Set(methods.map(getPrototypeOf));
  return ownKeys(assigned).length === 0 && prototypes.size === 1;
}

/**
 * A built-in that was deleted and then assigned again has become enumerable.
 * @param {Shape} shape
 */
function hasShape({ object, prototype, keyCount, listing, writableKeys, values }) {
  if (ownKeys(object).length !== keyCount || getPrototypeOf(object) !== prototype) return false;
  if (enumerableKeys(object).join() !== listing) return false;
  // Written so that nothing here runs often enough to wake V8's compiler, which costs a millisecond.
  const valuesNow = writableKeys.map(Reflect.get.bind(null, object));
  return values.every(isAt, valuesNow);
}

/**
 * @this {unknown[]}
 * @param {unknown} value
 * @param {number} at
 */
function isAt(value, at) {
  return this[at] === value;
}

module.exports = { Snapshot };
