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
  /** @type {unknown[]} */
  slots = [];
  /** @type {unknown[]} */
  results = [];

  /**
   * @param {Loaded} loaded
   * @param {import("./load.cjs").Submission} submission
   */
  constructor(loaded, submission) {
    this.loaded = loaded;
    this.submission = submission;
  }

  /**
   * @param {any[]} action
   * @returns {string | Promise<string>} The reply.
   */
  act(action) {
    if (action[0] === "weigh") return `{"value":${liveBytes()}}`;
    if (action[0] === "again") {
      this.slots = [];
      return '"done"';
    }
    this.results = [];
    return this.goOn(action);
  }

  /**
   * Runs the operations that have no result yet.
   * @param {any[]} step
   * @returns {string | Promise<string>}
   */
  goOn(step) {
    const { results } = this;
    while (results.length + 1 < step.length) {
      const result = this.run(step[results.length + 1]);
      if (result instanceof Promise) return result.then((value) => (results.push(value), this.goOn(step)));
      results.push(result);
    }
    const [fate, value] = [step[0], results[results.length - 1]];
    if (fate === "show") return `{"value":${encode(value)}}`;
    if (fate !== "drop") this.slots[fate] = value;
    return '"done"';
  }

  /** @param {any[]} operation */
  run([name, first, second, third]) {
    if (name === "global") return this.global(first);
    const subject = this.operand(first);
    switch (name) {
      case "value":
        return subject;
      case "method":
        return invoke(member(subject, second), subject, this.operands(third));
      case "call":
        return invoke(subject, undefined, this.operands(second));
      case "attribute": {
        // Where Python has an attribute, a getter method will do.
        const found = member(subject, second);
        return typeof found === "function" ? found.call(subject) : found;
      }
      case "item": {
        const at = this.operand(second);
        return subject instanceof Map ? subject.get(at) : at < 0 ? subject.at(at) : subject[at];
      }
      default:
        return builtin(name, subject);
    }
  }

  /**
   * @param {any} written
   * @returns {any}
   */
  operand(written) {
    if (!Array.isArray(written)) return written;
    const [tag, first] = written;
    switch (tag) {
      case "slot":
        return this.slots[first];
      case "result":
        return this.results[first];
      case "int":
        return first.startsWith("-") ? -BigInt(`0x${first.slice(1)}`) : BigInt(`0x${first}`);
      case "float":
        return Number(first.replace("inf", "Infinity"));
      case "dict":
        return require("./dict.cjs").dict(this.operands(written.slice(1)), this.submission);
      case "set":
        return new Set(this.operands(written.slice(1)));
      default:
        return this.operands(written.slice(1));
    }
  }

  /** @param {any[]} written */
  operands(written) {
    return written.map((each) => this.operand(each));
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
