// A WeakMap that keeps each value in a private field of its key.
//
// A real one has a table, sized by how long ago V8 last collected, which `memory: bounded` would weigh.
"use strict";

/** A subclass's fields go to whatever its base returns. */
class Adopting {
  /** @param {object} key */
  constructor(key) {
    return key;
  }
}

/**
 * @template T
 * @returns {{has: (key: any) => boolean, get: (key: any) => T | undefined, add: (key: object, value: T) => void}}
 */
function makeNotes() {
  class Note extends Adopting {
    /** @type {T | undefined} */
    #value;

    /** @param {any} key */
    static has(key) {
      return ((typeof key === "object" && key !== null) || typeof key === "function") && #value in key;
    }

    /** @param {any} key */
    static get(key) {
      return Note.has(key) ? key.#value : undefined;
    }

    /**
     * @param {object} key One that has no note yet.
     * @param {T} value
     */
    static add(key, value) {
      new Note(key).#value = value;
    }
  }
  return Note;
}

module.exports = { makeNotes };
