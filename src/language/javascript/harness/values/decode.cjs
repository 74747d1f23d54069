// Makes the submission's values out of a step's operands, as the grader's `value/wire.rs` writes them.
"use strict";

const host = require("../host.cjs");

class Decoder {
  /**
   * What the case's variables hold.
   * @type {unknown[]}
   */
  slots = [];
  /**
   * Those of the current step's operations so far.
   * @type {unknown[]}
   */
  results = [];
  /** @type {import("./dict-proxy.cjs").DictMaker | undefined} */
  dictMaker;

  /**
   * @param {import("../loading/sources.cjs").Sources} sources
   * @param {(name: string) => Function} findClass
   */
  constructor(sources, findClass) {
    this.findClass = findClass;
    this.sources = sources;
  }

  /**
   * @param {any} operand
   * @returns {any}
   */
  one(operand) {
    if (!Array.isArray(operand)) return operand;
    const [tag, first] = operand;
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
        this.dictMaker ??= new (require("./dict-proxy.cjs").DictMaker)(this.sources);
        return this.dictMaker.make(this.all(operand.slice(1)));
      case "set":
        return this.set(operand);
      case "nodes":
        return require("./objects.cjs").buildNodes(this.findClass(first), operand[2].slice(1), this.all(operand.slice(3)));
      default:
        return this.array(operand);
    }
  }

  /** @param {unknown[]} operands */
  all(operands) {
    return operands.map((operand) => this.one(operand));
  }

  /** @param {unknown[]} tagged */
  array(tagged) {
    const array = host.newArray();
    for (let at = 1; at < tagged.length; at++) array[at - 1] = this.one(tagged[at]);
    return array;
  }

  /** @param {unknown[]} tagged */
  set(tagged) {
    const set = new host.Set();
    for (let at = 1; at < tagged.length; at++) Set.prototype.add.call(set, this.one(tagged[at]));
    return set;
  }
}

module.exports = { Decoder };
