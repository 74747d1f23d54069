// Encodes a result, as the grader's `value/wire.rs` describes.
"use strict";

// The grader's own limits are stricter. These only keep a huge value from taking all the time or memory.
const MAX_ITEMS = 2_000_000;
const MAX_BYTES = 24_000_000;
const MAX_DEPTH = 100;
const TOO_LARGE = Symbol("too large");
const { stringify } = JSON;

/** @param {string} description */
const other = (description) => `["other",${stringify(`<${description}>`.toWellFormed())}]`;

/** @param {unknown} result */
function encode(result) {
  let room = MAX_ITEMS;
  /** @type {unknown[]} */
  const within = [];

  /** @param {number} items */
  function spend(items) {
    room -= items;
    if (room < 0 || within.length > MAX_DEPTH) throw TOO_LARGE;
  }

  /** @type {(tag: string, value: unknown, size: number, items: () => unknown[]) => string} */
  function collection(tag, value, size, items) {
    if (within.includes(value)) return other(`the ${tag} itself`);
    spend(size);
    within.push(value);
    const text = [`["${tag}"`, ...items().map(one)].join(",");
    within.pop();
    return `${text}]`;
  }

  /** @type {(value: any) => string} */
  function one(value) {
    if (value === null || value === undefined) return "null";
    if (typeof value === "boolean" || Number.isSafeInteger(value)) return String(value);
    if (typeof value === "number") return `["float","${value}"]`;
    if (typeof value === "bigint") return `["int","${value.toString(16)}"]`;
    if (typeof value === "string") {
      spend(value.length >> 3);
      return value.isWellFormed() ? stringify(value) : other(`broken text ${stringify(value.slice(0, 100))}`);
    }
    if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
      const items = /** @type {unknown[]} */ (value);
      return collection("array", value, items.length, () => Array.from(items));
    }
    if (value instanceof Set) return collection("set", value, value.size, () => [...value]);
    if (value instanceof Map) return collection("dict", value, 2 * value.size, () => [...value].flat());
    if ([null, Object.prototype].includes(Object.getPrototypeOf(value))) {
      const entries = Object.entries(value);
      return collection("record", value, 2 * entries.length, () => entries.flat());
    }
    return other(typeof value === "object" ? `${value.constructor?.name} object` : typeof value);
  }

  try {
    const text = one(result);
    if (text.length < MAX_BYTES / 3 || Buffer.byteLength(text) <= MAX_BYTES) return text;
  } catch (error) {
    if (error !== TOO_LARGE) throw error;
  }
  return other("value too large or too deeply nested to compare");
}

module.exports = { encode };
