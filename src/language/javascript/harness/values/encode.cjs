// Encodes a result, as the grader's `value/wire.rs` describes.
"use strict";

const host = require("../host.cjs");
const { asMap, isRecord, isSequence } = require("./collections.cjs");
const { dicts } = require("./dicts.cjs");

/** @typedef {import("./objects.cjs").Class} Class */

// The grader's own limits are stricter. These only keep a huge value from taking all the time or memory.
const MAX_ITEMS = 2_000_000;
const MAX_BYTES = 24_000_000;
const MAX_DEPTH = 100;
const TOO_LARGE = Symbol("too large");

/**
 * @param {unknown} result
 * @param {Class[]} classes
 */
function encode(result, classes) {
  try {
    const text = new Encoder(classes).one(result);
    if (text.length < MAX_BYTES / 3 || host.byteLength(text) <= MAX_BYTES) return text;
  } catch (error) {
    if (error !== TOO_LARGE) throw error;
  }
  return other("value too large or too deeply nested to compare");
}

class Encoder {
  room = MAX_ITEMS;
  /**
   * The collections that the current value lies in.
   * @type {unknown[]}
   */
  within = [];

  /** @param {Class[]} classes */
  constructor(classes) {
    this.classes = classes;
  }

  /**
   * @param {any} value
   * @returns {string}
   */
  one(value) {
    if (value === null || value === undefined) return "null";
    if (typeof value === "boolean" || Number.isSafeInteger(value)) return String(value);
    if (typeof value === "number") return `["float","${value}"]`;
    if (typeof value === "bigint") return `["int","${value.toString(16)}"]`;
    if (typeof value === "string") {
      this.spend(value.length >> 3);
      return value.isWellFormed() ? JSON.stringify(value) : other(`broken text ${JSON.stringify(value.slice(0, 100))}`);
    }
    const instance = this.classes.length > 0 ? this.instance(value) : undefined;
    // Nodes can be too deep for a plain value.
    if (instance?.startsWith('["nodes"')) return instance;
    const plain = this.plain(value);
    if (instance && plain) return `["also",${instance},${plain}]`;
    return instance ?? plain ?? other(typeof value === "object" ? `${value.constructor?.name} object` : typeof value);
  }

  /** @param {object | symbol} value */
  instance(value) {
    const { ABSENT, classOf, fieldOf } = require("./objects.cjs");
    if (value === ABSENT) return other("missing");
    const found = classOf(value, this.classes);
    if (!found) return undefined;
    if (found.is_forward.length > 0) return this.nodes(value, found);
    const fields = found.fields.flatMap((name) => [name, fieldOf(value, name)]);
    return this.collection("object", value, [found.name, ...fields]);
  }

  /**
   * @param {unknown} root
   * @param {Class} kind
   */
  nodes(root, kind) {
    const { ABSENT, classOf, fieldOf } = require("./objects.cjs");
    if (this.within.includes(root)) return other(`the ${kind.name} itself`);
    this.within.push(root);
    const [first, ...links] = kind.fields;
    const cells = ['"nodes"', JSON.stringify(kind.name), JSON.stringify(["list", ...kind.fields])];
    // Where a node links to it, a literal can only be meant as another.
    const linkable = [{ ...kind, takesLiterals: true }];
    // A Map's iterator also visits the nodes that are added on the way.
    const rows = new Map([[root, 0]]);
    for (const node of rows.keys()) {
      this.spend(kind.fields.length);
      cells.push(this.one(fieldOf(node, first)));
      for (const linked of links.map((link) => fieldOf(node, link))) {
        if (linked === ABSENT && isRecord(node)) cells.push("null");
        else if (linked === null || linked === undefined || linked === ABSENT) cells.push(this.one(linked));
        else if (!classOf(linked, linkable)) cells.push(other(typeof linked));
        else cells.push(String(rows.get(linked) ?? rows.set(linked, rows.size).size - 1));
      }
    }
    this.within.pop();
    return `[${cells.join(",")}]`;
  }

  /** @param {any} value */
  plain(value) {
    if (isSequence(value)) return this.collection("array", value, value);
    if (host.isSet(value)) return this.collection("set", value, [...Set.prototype.keys.call(value)]);
    // The grader lets a record's "1" stand for either the text or the number.
    const map = dicts.get(value)?.hasGuessedKeys ? undefined : asMap(value);
    if (map) return this.collection("dict", value, inTurn(Map.prototype.entries.call(map)));
    if (isRecord(value)) return this.collection("record", value, inTurn(Object.entries(value)));
    return undefined;
  }

  /**
   * @param {string} tag
   * @param {unknown} value
   * @param {ArrayLike<unknown>} items
   */
  collection(tag, value, items) {
    if (this.within.includes(value)) return other(`the ${tag} itself`);
    const { length } = items;
    this.spend(length);
    this.within.push(value);
    const parts = [`"${tag}"`];
    for (let at = 0; at < length; at++) parts.push(this.one(items[at]));
    this.within.pop();
    return `[${parts.join(",")}]`;
  }

  /** @param {number} items */
  spend(items) {
    this.room -= items;
    if (this.room < 0 || this.within.length > MAX_DEPTH) throw TOO_LARGE;
  }
}

/** @param {Iterable<[unknown, unknown]>} pairs */
function inTurn(pairs) {
  const items = [];
  for (const [key, value] of pairs) {
    if (items.push(key, value) > MAX_ITEMS) throw TOO_LARGE;
  }
  return items;
}

/** @param {string} description */
function other(description) {
  return `["other",${JSON.stringify(`<${description}>`.toWellFormed())}]`;
}

module.exports = { encode };
