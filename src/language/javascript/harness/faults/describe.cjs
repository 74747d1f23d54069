// Turns what was thrown into the facts that the grader explains it by: the protocol's `Raised`.
"use strict";

const host = require("../host.cjs");
const { encode } = require("../values/encode.cjs");
const { counterparts } = require("./counterparts.cjs");
const { explanations, made } = require("./intent.cjs");

/** @typedef {import("../loading/sources.cjs").Sources} Sources */

const MAX_MESSAGE = 10_000;
const MAX_KNOWN_NAMES = 1000;
/** What `starter.rs` has each function throw. */
const NOT_WRITTEN = "not written yet";
/** What people have a stub throw. */
const NOT_IMPLEMENTED = /^(todo(:.*)?|unimplemented|not (yet )?implemented( yet)?)[.!]?$/i;
const FRAME = /^ +at (?:async )?(?:(.*?) \()?(.*):(\d+):\d+\)?$/gm;

const UNWRITTEN = "This part has not been written yet.";
const ENDLESS = "A function keeps calling itself. Check that it reaches a case where it stops.";
const SANDBOXED = "Submissions cannot use the network, start programs, make links, or touch files outside their own folder.";

/**
 * @param {any} error
 * @param {Sources} sources
 */
function describe(error, sources) {
  if (!host.isNativeError(error) && !Object.prototype.isPrototypeOf.call(host.Error.prototype, error)) {
    return { kind: "throw", message: describeValue(error).slice(0, MAX_MESSAGE) };
  }
  const [kind, message] = [textOf(error, "name"), textOf(error, "message").slice(0, MAX_MESSAGE)];
  /** @type {{kind: string, message: string, frames: object[], unknown?: string, known?: string[]}} */
  const facts = {
    kind,
    message,
    frames: framesOf(error, sources),
    ...(explanations.get(error) ?? diagnose(error, kind, message)),
  };
  if (facts.unknown) facts.known ??= [...sources.words()].slice(0, MAX_KNOWN_NAMES);
  return facts;
}

/**
 * @param {object} error
 * @param {string} kind
 * @param {string} message
 */
function diagnose(error, kind, message) {
  if (message === NOT_WRITTEN) return { cause: "slip", help: UNWRITTEN };
  if (NOT_IMPLEMENTED.test(message)) return { cause: "slip", types: ["NotImplementedError"], help: UNWRITTEN };
  const isOfRuntime = host.isNativeError(error) && textOf(error, Symbol.toStringTag) !== "DOMException";
  const code = textOf(error, "code");
  if (made.has(error) || !isOfRuntime || code === "ERR_ASSERTION") return { cause: "raised" };

  // To throw one of these again does not make it the error that was meant.
  if (kind === "ReferenceError") return { cause: "slip", unknown: /^(\S+) is not defined$/.exec(message)?.[1] };
  if (/call stack size/.test(message)) return { cause: "slip", help: ENDLESS };
  if (/allocation failed|Invalid string length/.test(message)) return { cause: "memory" };

  const help = ["EACCES", "EPERM", "ENOSYS"].includes(code) ? SANDBOXED : "";
  return { cause: "accident", types: counterparts(kind, code, message), help };
}

/**
 * The submission's frames, outermost first.
 * @param {object} error
 * @param {Sources} sources
 */
function framesOf(error, sources) {
  const frames = [];
  for (const [, name = "", place, line] of plainStack(error).matchAll(FRAME)) {
    const file = sources.fileAt(place);
    if (file) frames.push({ function: name, file, line: Number(line) });
  }
  return frames.reverse();
}

/**
 * A stack is put into words when it is first read, by `Error.prepareStackTrace` if the submission has set that.
 * @param {object} error
 */
function plainStack(error) {
  const errorClass = host.Object(host.global.Error);
  const own = Reflect.getOwnPropertyDescriptor(errorClass, "prepareStackTrace");
  if (own) Reflect.deleteProperty(errorClass, "prepareStackTrace");
  const stack = textOf(error, "stack");
  if (own) Reflect.defineProperty(errorClass, "prepareStackTrace", own);
  return stack;
}

/** @param {unknown} value */
function describeValue(value) {
  if (typeof value === "string") return value;
  try {
    return textOf(value, "message") || encode(value, []);
  } catch {
    return "";
  }
}

/**
 * Any property may be a getter that throws.
 * @param {any} owner
 * @param {PropertyKey} key
 */
function textOf(owner, key) {
  try {
    return String(owner[key] ?? "");
  } catch {
    return "";
  }
}

module.exports = { describe };
