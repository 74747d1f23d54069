// Tells the grader when input is read, and what was printed to ask for it, for `ignore_prompts`.
"use strict";

const { printedLength, sendMark } = require("../channel.cjs");
const { intercept } = require("../intercept.cjs");

/**
 * The paths and descriptors of the standard input.
 * @type {Set<unknown>}
 */
const STDIN = new Set([0, "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"]);
let lastRead = 0;

function markRead() {
  const length = printedLength();
  if (length !== lastRead) sendMark({ read: length });
  lastRead = length;
}

/**
 * Marks a read before each call of the method for which `isRead` holds of its first argument.
 * @param {object} owner
 * @param {PropertyKey} method
 * @param {(first: any) => boolean} [isRead]
 */
function markCalls(owner, method, isRead = () => true) {
  intercept(owner, method, (proceed, [first]) => {
    if (isRead(first)) markRead();
    return proceed();
  });
}

/**
 * An iterator reads ahead, so it is each `next` that counts.
 * @param {object} iterable
 */
function markIteration(iterable) {
  intercept(iterable, Symbol.asyncIterator, (proceed) => {
    const iterator = proceed();
    markCalls(iterator, "next");
    return iterator;
  });
}

/** @param {typeof import("node:fs")} fs */
function markFileReads(fs) {
  const isStdin = (/** @type {unknown} */ file) => STDIN.has(file);
  for (const method of ["read", "readSync", "readFile", "readFileSync", "createReadStream"]) {
    markCalls(fs, method, isStdin);
  }
  markCalls(fs.promises, "readFile", isStdin);
  intercept(fs, "openSync", (proceed, [path]) => {
    const descriptor = proceed();
    if (isStdin(path)) STDIN.add(descriptor);
    else STDIN.delete(descriptor);
    return descriptor;
  });
}

/** @param {NodeJS.ReadableStream} stdin */
function markStreamReads(stdin) {
  markCalls(stdin, "emit", (event) => ["data", "readable", "end"].includes(event));
  markCalls(stdin, "read");
  markIteration(stdin);
}

/** @param {typeof import("node:readline")} readline */
function markLineReads(readline) {
  // The interface of `readline/promises` has the same base, and each `question` is printed by `prompt`.
  const base = Object.getPrototypeOf(readline.Interface.prototype);
  intercept(base, "prompt", (proceed) => {
    const start = printedLength();
    proceed();
    sendMark({ prompt: [start, printedLength()] });
  });
  markCalls(base, "emit", (event) => event === "line");
  markIteration(base);
}

module.exports = { markFileReads, markLineReads, markStreamReads };
