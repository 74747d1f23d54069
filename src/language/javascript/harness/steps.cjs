// Evaluates the expressions of a case, and describes what they throw.
"use strict";

const { Unloadable } = require("./load.cjs");
const { encode } = require("./values.cjs");

/** @typedef {import("./load.cjs").Loaded} Loaded */

/** A step names something that the submission does not have. */
class Missing extends Error {
  /** @type {(message: string, unknown: string, known: string[]) => Missing} */
  static because = (message, unknown, known) => Object.assign(new Missing(message), { facts: { unknown, known } });
  facts = {};
}

/** @type {Map<string, string[]>} */
const SPELLINGS = new Map();

/** @param {string} name */
function spellings(name) {
  let both = SPELLINGS.get(name);
  if (!both)
    SPELLINGS.set(name, (both = [name, name.replace(/(?<=[a-z\d])_([a-z\d])/g, (_, letter) => letter.toUpperCase())]));
  return both;
}

class Steps {
  /** @type {Map<string, unknown>} */
  names = new Map();

  /**
   * @param {Loaded} loaded
   * @param {import("./load.cjs").Submission} submission
   */
  constructor(loaded, submission) {
    this.loaded = loaded;
    this.submission = submission;
  }

  /**
   * @param {Record<string, any>} action
   * @returns {string | Promise<string>} The reply.
   */
  act(action) {
    if ("again" in action) {
      this.names.clear();
      return '"done"';
    }
    if ("weigh" in action) return `{"value":${liveBytes()}}`;
    /** @param {unknown} value */
    const reply = (value) => {
      if ("bind" in action) this.names.set(action.bind[0], value);
      return "show" in action ? `{"value":${encode(value)}}` : '"done"';
    };
    const value = this.evaluate("bind" in action ? action.bind[1] : (action.show ?? action.do ?? null));
    return value instanceof Promise ? value.then(reply) : reply(value);
  }

  /**
   * @param {any} expr
   * @returns {any} A promise, if the submission gave one anywhere inside.
   */
  evaluate(expr) {
    if (!Array.isArray(expr)) return expr;
    const [tag, first, second] = expr;
    switch (tag) {
      case "local":
        return this.names.get(first);
      case "global":
        return this.global(first);
      case "int":
        return first.startsWith("-") ? -BigInt(`0x${first.slice(1)}`) : BigInt(`0x${first}`);
      case "float":
        return Number(first.replace("inf", "Infinity"));
      case "attr":
        // Where Python has an attribute, a getter method will do.
        return this.after([first], ([owner]) =>
          typeof member(owner, second) === "function" ? member(owner, second).call(owner) : member(owner, second),
        );
      case "index":
        return this.after([first, second], ([owner, at]) =>
          owner instanceof Map ? owner.get(at) : at < 0 ? owner.at(at) : owner[at],
        );
      case "builtin":
        return this.after([second], ([value]) => builtin(first, value));
      case "call":
        if (first[0] === "attr")
          return this.after([first[1], ...second], ([owner, ...rest]) => invoke(member(owner, first[2]), owner, rest));
        return this.after([first, ...second], ([callee, ...rest]) => invoke(callee, undefined, rest));
      case "dict":
        return this.after(expr.slice(1), (items) => require("./dict.cjs").dict(items, this.submission));
      default:
        return this.after(expr.slice(1), (items) => (tag === "set" ? new Set(items) : items));
    }
  }

  /**
   * @param {any[]} exprs
   * @param {(values: any[]) => unknown} use
   */
  after(exprs, use) {
    const values = exprs.map((expr) => this.evaluate(expr));
    return values.some((value) => value instanceof Promise) ? Promise.all(values).then(use) : use(values);
  }

  /**
   * A top-level name that need not be exported.
   * @param {string} name
   */
  peeked(name) {
    for (const spelling of spellings(name)) {
      try {
        const value = this.loaded.__peek?.(spelling);
        if (value !== undefined && !(BUILT_IN.has(spelling) && value === Reflect.get(globalThis, spelling)))
          return value;
      } catch {
        // It is not declared under this spelling.
      }
    }
    return undefined;
  }

  /** @param {string} name */
  global(name) {
    const { exports } = this.loaded;
    for (const spelling of spellings(name)) {
      for (const holder of [exports, exports?.default]) {
        if (holder && Object.hasOwn(holder, spelling)) return holder[spelling];
        if (typeof holder === "function" && [spelling, "", "default"].includes(holder.name) && !this.peeked(name))
          return holder;
      }
    }
    const value = this.peeked(name);
    if (value !== undefined) return value;
    throw Missing.because(`\`${spellings(name)[1]}\` is not defined`, spellings(name)[1], []);
  }
}

/** V8 frees some things only after several collections, and at times counts a page that is empty. */
function liveBytes() {
  const { getHeapStatistics } = require("node:v8");
  let least = Infinity;
  for (let round = 0; round < 4; round++) {
    globalThis.gc?.();
    const heap = getHeapStatistics();
    least = Math.min(least, heap.used_heap_size + heap.external_memory);
  }
  return least;
}

const BUILT_IN = new Set(Object.getOwnPropertyNames(globalThis));

/**
 * @param {any} owner
 * @param {string} name
 */
function member(owner, name) {
  const spelling = spellings(name).find((each) => each in Object(owner));
  if (spelling) return owner[spelling];
  const known = [owner ?? {}, Object.getPrototypeOf(owner ?? {}) ?? {}].flatMap((each) =>
    Object.getOwnPropertyNames(each).slice(0, 500),
  );
  const type = typeof owner === "function" ? owner.name : (owner?.constructor?.name ?? String(owner));
  throw Missing.because(`${type} has no \`${spellings(name)[1]}\``, spellings(name)[1], known);
}

/**
 * @param {any} callee
 * @param {unknown} owner
 * @param {unknown[]} values
 */
function invoke(callee, owner, values) {
  if (typeof callee !== "function")
    throw Missing.because(
      `This is of type ${typeof callee}, not a function. Look for a field or a variable that has the method's name`,
      "",
      [],
    );
  const isClass = !owner && callee.prototype && (/^[A-Z]/.test(callee.name) || String(callee).startsWith("class"));
  return isClass ? Reflect.construct(callee, values) : Reflect.apply(callee, owner, values);
}

/**
 * @param {string} name
 * @param {any} value
 */
function builtin(name, value) {
  if (name === "str") return String(value);
  const isRecord = Object.getPrototypeOf(value) === Object.prototype;
  const items = () => (value instanceof Map ? [...value.keys()] : isRecord ? Object.keys(value) : [...value]);
  if (name === "list") return items();
  const size = isRecord || typeof value === "string" ? items().length : (value.size ?? member(value, "length"));
  return typeof size === "function" ? size.call(value) : size;
}

/**
 * @param {any} error
 * @param {import("./load.cjs").Submission} submission
 */
function describe(error, submission) {
  if (!(error instanceof Error)) return { kind: "throw", message: encode(error).slice(0, 10_000) };
  const frames = [...String(error.stack).matchAll(/^ +at (?:async )?(?:(.*?) \()?(.*):(\d+):\d+\)?$/gm)]
    .filter((match) => submission.files.includes(match[2]))
    .map((match) => ({ function: match[1] ?? "", file: match[2], line: Number(match[3]) }))
    .reverse();
  const facts = { kind: String(error.name), message: String(error.message).slice(0, 10_000), frames };
  /** The names in the source, as candidates for one that is misspelt. */
  const known = () =>
    [...new Set(submission.files.flatMap((file) => submission.source(file).match(/[\w$]+/g) ?? []))].slice(0, 1000);
  if (error instanceof Unloadable) return { ...facts, cause: "unloadable", ...error.facts };
  if (error instanceof Missing)
    return {
      ...facts,
      cause: "missing",
      ...error.facts,
      ...(/is not defined$/.test(facts.message) && { known: known() }),
    };
  if (error instanceof ReferenceError)
    return { ...facts, cause: "slip", unknown: facts.message.split(" ")[0], known: known() };
  if (/allocation failed|Invalid string length/.test(facts.message)) return { ...facts, cause: "memory" };
  if (/call stack size/.test(facts.message))
    return {
      ...facts,
      cause: "slip",
      help: "A function keeps calling itself. Check that it reaches a case where it stops.",
    };
  return facts;
}

module.exports = { Steps, describe };
