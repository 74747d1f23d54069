// Keeps track of who an error comes from: the submission, the harness, or else the runtime.
"use strict";

const host = require("../host.cjs");
const { makeNotes } = require("../notes.cjs");

const ERROR_CLASSES = "Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError";

/** Those that the submission constructed. */
const made = makeNotes();
/** @type {WeakMap<object, object>} */
const explanations = new WeakMap();

/** The runtime and Node's modules never go through the globals to make an error, so whoever does is the submission. */
function noteDeliberateErrors() {
  for (const name of ERROR_CLASSES.split(" ")) host.global[name] = notingClass(host.global[name]);
  Object.defineProperty(host.global.Error, "stackTraceLimit", {
    get: host.adopt(() => host.Error.stackTraceLimit),
    set: host.adopt((/** @type {number} */ limit) => Reflect.set(host.Error, "stackTraceLimit", limit)),
    enumerable: true,
    configurable: true,
  });
}

/**
 * A stand-in for an error class, with the same prototype.
 * @param {ErrorConstructor} original
 */
function notingClass(original) {
  /** @param {unknown[]} args */
  function standIn(...args) {
    const error = Reflect.construct(original, args, new.target ?? standIn);
    made.add(error, true);
    return error;
  }
  Object.defineProperty(standIn, "name", { value: original.name });
  Object.defineProperty(standIn, "length", { value: original.length });
  Object.defineProperty(standIn, "prototype", { value: original.prototype, writable: false });
  original.prototype.constructor = standIn;
  return Object.setPrototypeOf(standIn, original);
}

/**
 * Marks an error as the harness's own.
 * @template {object} E
 * @param {E} error
 * @param {object} facts The keys of the protocol's `Raised` that the error does not tell by itself.
 */
function explained(error, facts) {
  explanations.set(error, facts);
  return error;
}

module.exports = { explained, explanations, made, noteDeliberateErrors };
