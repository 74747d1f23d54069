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
// These are well within the grader's, so that a second reading of nodes does not make them too large.
const MAX_PLAIN_NODES_DEPTH = 30;
const MAX_PLAIN_NODES_ITEMS = 10_000;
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
  /**
   * The collections that the current value lies in.
   * @type {unknown[]}
   */
  within = [];

  /** @param {Class[]} classes */
  constructor(classes, maxDepth = MAX_DEPTH, room = MAX_ITEMS) {
    this.classes = classes;
    this.maxDepth = maxDepth;
    this.room = room;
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
    if (this.classes.length === 0) return this.plain(value) ?? unknown(value);
    const { ABSENT, classesOf } = require("./objects.cjs");
    if (value === ABSENT) return other("missing");
    const kinds = classesOf(value, this.classes);
    const readings = kinds.map((kind) => this.instance(value, kind));
    const isNode = kinds.some((kind) => kind.is_forward.length > 0);
    const plain = isNode ? this.plainIfSmall(value) : this.plain(value);
    if (plain) readings.push(plain);
    if (readings.length === 0) return unknown(value);
    // Where a value lies in itself, its reading is only a note of that.
    return readings.reduceRight((rest, first) => (first.startsWith('["other"') ? first : `["also",${first},${rest}]`));
  }

  /**
   * Literal nodes may be meant as nested dicts. Those that are too many or too deep for that are still nodes.
   * @param {unknown} root
   */
  plainIfSmall(root) {
    const encoder = new Encoder([], MAX_PLAIN_NODES_DEPTH - this.within.length, MAX_PLAIN_NODES_ITEMS);
    try {
      return encoder.plain(root);
    } catch (error) {
      if (error !== TOO_LARGE) throw error;
      return undefined;
    }
  }

  /**
   * @param {unknown} value
   * @param {Class} kind
   */
  instance(value, kind) {
    const { fieldOf } = require("./objects.cjs");
    if (kind.is_forward.length > 0) return this.nodes(value, kind);
    const fields = kind.fields.flatMap((name) => [name, fieldOf(value, name)]);
    return this.collection("object", value, [kind.name, ...fields]);
  }

  /**
   * @param {unknown} root
   * @param {Class} kind
   */
  nodes(root, kind) {
    const { ABSENT, classesOf, fieldOf } = require("./objects.cjs");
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
        else if (classesOf(linked, linkable).length === 0) cells.push(other(typeof linked));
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
    if (this.room < 0 || this.within.length > this.maxDepth) throw TOO_LARGE;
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

/** @param {any} value */
function unknown(value) {
  return other(typeof value === "object" ? `${value.constructor?.name} object` : typeof value);
}

/** @param {string} description */
function other(description) {
  return `["other",${JSON.stringify(`<${description}>`.toWellFormed())}]`;
}

module.exports = { encode };
