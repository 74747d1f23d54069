// The entries of a dict argument, kept twice: in a Map, which has their order and their keys' types, and in an object.
"use strict";

const host = require("../host.cjs");

const mapOf = Map.prototype;

class Entries {
  /** @type {Map<unknown, unknown>} */
  map = new host.Map();
  /** It lacks those whose keys have no name of their own, such as arrays. */
  object = host.newObject();
  /**
   * The key that each of the object's properties stands for, in order.
   * @type {Map<string, unknown>}
   */
  keyByName = new Map();
  /** Whether any key was set as text. */
  hasTextKeys = false;
  /** Whether a key was added as a property, whose name does not tell if it was a number. */
  hasGuessedKeys = false;

  get size() {
    return Reflect.get(mapOf, "size", this.map);
  }

  /** @param {unknown} key */
  has(key) {
    return mapOf.has.call(this.map, key);
  }

  /** @param {unknown} key */
  get(key) {
    return mapOf.get.call(this.map, key);
  }

  /**
   * @param {unknown} key
   * @param {unknown} value
   */
  set(key, value) {
    mapOf.set.call(this.map, key, value);
    this.hasTextKeys ||= typeof key === "string";
    const name = this.nameOf(key);
    if (name === undefined) return;
    this.keyByName.set(name, key);
    Reflect.defineProperty(this.object, name, { value, writable: true, enumerable: true, configurable: true });
  }

  /** @param {unknown} key */
  delete(key) {
    const name = this.nameOf(key);
    if (name !== undefined && Reflect.deleteProperty(this.object, name)) this.keyByName.delete(name);
    return mapOf.delete.call(this.map, key);
  }

  /** @returns {[unknown, unknown][]} */
  pairs() {
    return [...mapOf.entries.call(this.map)];
  }

  /**
   * The property for `key`, unless that is another key's, as with 1 and "1".
   * @param {unknown} key
   */
  nameOf(key) {
    if (Object(key) === key || typeof key === "symbol") return undefined;
    const name = String(key);
    return this.keyByName.has(name) && this.keyByName.get(name) !== key ? undefined : name;
  }

  /**
   * Brings the Map into line with a property of the object that has been set.
   * @param {string} name
   */
  copyProperty(name) {
    if (!this.keyByName.has(name)) {
      const looksLikeNumber = Number.isFinite(Number(name)) && String(Number(name)) === name;
      this.keyByName.set(name, looksLikeNumber && !this.hasTextKeys ? Number(name) : name);
      this.hasGuessedKeys ||= looksLikeNumber;
    }
    mapOf.set.call(this.map, this.keyByName.get(name), this.object[name]);
  }

  /** @param {string} name */
  deleteProperty(name) {
    if (!Reflect.deleteProperty(this.object, name)) return false;
    if (this.keyByName.has(name)) this.delete(this.keyByName.get(name));
    return true;
  }
}

module.exports = { Entries };
