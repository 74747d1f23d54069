// Reads requests and sends replies, as the grader's `language/protocol.rs` describes them.
"use strict";

const { exit, fstatSync, readSync, utf8Slice, writeSync } = require("./host.cjs");

/**
 * @typedef {object} Header
 * @property {"compile" | "steps" | "program" | "culprits"} task
 * @property {string} entry
 * @property {string} folder
 * @property {string[]} files
 * @property {import("./values/objects.cjs").Class[]} classes
 * @property {string[]} args
 * @property {number} seed
 * @property {boolean} metered
 * @property {boolean} marks_prompts
 * @property {boolean} may_stay
 */

const [STDOUT, BELL, REPLIES, REQUESTS] = [1, 3, 4, 5];
const NEWLINE = 10;
const CHUNK_BYTES = 1 << 16;

let buffer = new Uint8Array(CHUNK_BYTES);
let unread = buffer.subarray(0, 0);
let reportedLength = 0;

/** One line at a time, so that a long case does not use up the submission's memory. */
function nextLine() {
  let end;
  while ((end = unread.indexOf(NEWLINE)) < 0) readMore();
  const line = Reflect.apply(utf8Slice, unread, [0, end]);
  unread = unread.subarray(end + 1);
  return line;
}

function readMore() {
  const kept = unread.length;
  const size = Math.max(CHUNK_BYTES, 2 * kept);
  if (size !== buffer.length) buffer = new Uint8Array(size);
  buffer.set(unread);
  const count = readSync(REQUESTS, buffer, kept, size - kept, null);
  if (count === 0) exit(1);
  unread = buffer.subarray(0, kept + count);
}

function printedLength() {
  return fstatSync(STDOUT).size;
}

/** @param {string} reply */
function send(reply) {
  const length = printedLength();
  const mark = length === reportedLength ? "" : `{"printed":${length}}\n`;
  writeSync(REPLIES, `${mark}${reply}\n`);
  reportedLength = length;
}

/** @param {{read: number} | {prompt: [number, number]}} mark */
function sendMark(mark) {
  writeSync(REPLIES, `${JSON.stringify(mark)}\n`);
}

/**
 * Says that the last request is finished, and waits for the header of the next.
 * @param {boolean} isReusable
 * @returns {Header}
 */
function answer(isReusable) {
  writeSync(BELL, isReusable ? "+" : "-");
  if (readSync(BELL, new Uint8Array(1), 0, 1, null) === 0) exit(1);
  return JSON.parse(nextLine());
}

module.exports = { answer, nextLine, printedLength, send, sendMark };
