// Runs the steps of a case, as the grader's `call/json.rs` describes them.
"use strict";

const { seedRandom } = require("./fresh/random.cjs");
const host = require("./host.cjs");
const { isTypeScript } = require("./loading/compile.cjs");
const { findMember, isClass, missing, notDefined, spellingIn } = require("./names.cjs");
const { settled } = require("./settled.cjs");
const { TopLevel } = require("./top-level.cjs");
const { itemOf, itemsOf, lengthOf, setItem } = require("./values/collections.cjs");
const { Decoder } = require("./values/decode.cjs");
const { encode } = require("./values/encode.cjs");

const DONE = '"done"';

class Steps {
  /** Whether a step has named anything of the submission's. */
  hasUsedSubmission = false;
  /**
   * The last class that a step named and the submission lacks.
   * @type {string | undefined}
   */
  lacked;

  /**
   * @param {import("./loading/loader.cjs").Loaded} entry
   * @param {import("./loading/sources.cjs").Sources} sources
   * @param {{seed: number, classes: import("./values/objects.cjs").Class[]}} header
   * @param {Map<string, Function>} standIns
   */
  constructor(entry, sources, { seed, classes }, standIns) {
    const isStandIn = (/** @type {any} */ value) => [...standIns.values()].includes(value);
    this.topLevel = new TopLevel(entry, sources, isStandIn);
    this.standIns = standIns;
    this.decoder = new Decoder(sources, (name) => this.global(name));
    this.classes = classes.map((kind) => {
      const own = this.topLevel.findClass(kind);
      // TypeScript lets a literal be of a class that has only fields.
      return { ...kind, takesLiterals: !isClass(own) || (isTypeScript(sources.entry) && !hasMethods(own)) };
    });
    this.seed = seed;
  }

  /**
   * @param {string} name
   * @returns {any}
   */
  global(name) {
    const kind = this.classes.find((each) => each.name === name);
    const found = kind ? this.topLevel.findClass(kind) : this.topLevel.find(name);
    const standIn = this.standIns.get(name);
    if (standIn && found === undefined) {
      this.lacked = name;
      return standIn;
    }
    if (found === undefined) throw notDefined(name);
    this.hasUsedSubmission = true;
    return found;
  }

  /**
   * @param {any} owner
   * @param {string} name
   */
  member(owner, name) {
    const lacksClass = this.lacked && [...this.standIns.values()].includes(owner?.constructor);
    if (lacksClass && !spellingIn(owner, name)) throw notDefined(owner.constructor.name);
    return findMember(owner, name);
  }

  /**
   * @param {any[]} action
   * @returns {string | Promise<string>} The reply.
   */
  act(action) {
    if (action[0] === "weigh") return `{"value":${require("./weigh.cjs").liveBytes()}}`;
    if (action[0] === "again") {
      this.decoder.slots = [];
      seedRandom(this.seed);
      return DONE;
    }
    this.decoder.results = [];
    return this.goOn(action);
  }

  /**
   * Runs the operations that have no result yet.
   * @param {any[]} step
   * @returns {string | Promise<string>}
   */
  goOn(step) {
    const { results, slots } = this.decoder;
    while (results.length + 1 < step.length) {
      const result = this.run(step[results.length + 1]);
      if (isAwaited(result)) {
        return settled(result).then(({ value }) => {
          results.push(value);
          return this.goOn(step);
        });
      }
      results.push(result);
    }
    const [fate, value] = [step[0], results[results.length - 1]];
    // A case that looks only at the class is about the class, and our stand-in must not pass it.
    if (fate === "show" && this.lacked && !this.hasUsedSubmission) throw notDefined(this.lacked);
    if (fate === "show") return `{"value":${encode(value, this.classes)}}`;
    if (fate !== "drop") slots[fate] = value;
    return DONE;
  }

  /**
   * @param {any[]} operation
   * @returns {any}
   */
  run([name, first, second, third]) {
    if (name === "global") return this.global(first);
    const { decoder } = this;
    const subject = decoder.one(first);
    switch (name) {
      case "method":
        return invoke(this.member(subject, second), subject, decoder.all(third));
      case "call":
        return invoke(subject, undefined, decoder.all(second));
      case "attribute":
        return readAttribute(subject, second);
      case "item":
        return itemOf(subject, decoder.one(second));
      case "set-attribute":
        return require("./values/objects.cjs").setField(subject, second, decoder.one(third));
      case "set-item":
        return setItem(subject, decoder.one(second), decoder.one(third));
      case "len":
        return lengthOf(subject) ?? readAttribute(subject, "size" in Object(subject) ? "size" : "length");
      case "list":
        return itemsOf(subject);
      case "str":
        return String(subject);
      default:
        return subject;
    }
  }
}

/**
 * A promise is awaited, also if it is of a class that the submission has put in the place of `Promise`.
 * @param {any} value
 */
function isAwaited(value) {
  if (typeof value !== "object" || value === null) return false;
  if (host.isPromise(value)) return true;
  const prototype = host.global.Promise?.prototype;
  return prototype !== undefined && Object.getPrototypeOf(value) === prototype && typeof value.then === "function";
}

/**
 * Where Python has an attribute, a getter method will do.
 * @param {unknown} owner
 * @param {string} name
 */
function readAttribute(owner, name) {
  const found = findMember(owner, name);
  return typeof found === "function" ? Reflect.apply(found, owner, []) : found;
}

/**
 * @param {unknown} callee
 * @param {unknown} owner
 * @param {unknown[]} args
 */
function invoke(callee, owner, args) {
  if (typeof callee !== "function") {
    const advice = "Look for a field or a variable that has the method's name";
    throw missing(`This is of type ${typeof callee}, not a function. ${advice}`);
  }
  return owner === undefined && isClass(callee) ? Reflect.construct(callee, args) : Reflect.apply(callee, owner, args);
}

/** @param {Function} kind */
function hasMethods({ prototype }) {
  return Object.getOwnPropertyNames(prototype).some((name) => name !== "constructor");
}

module.exports = { Steps };
