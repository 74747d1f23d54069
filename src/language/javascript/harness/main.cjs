// Reads requests and sends replies, as the grader's `language/protocol.rs` describes them.
"use strict";

const { fstatSync, readSync, writeSync } = require("node:fs");
const { Submission } = require("./load.cjs");
const { Steps, describe } = require("./steps.cjs");

const [BELL, REPLIES, REQUESTS] = [3, 4, 5];
const exit = process.exit.bind(process);
const { parse, stringify } = JSON;

const chunk = Buffer.alloc(1 << 16);
let unread = chunk.subarray(0, 0);
let printed = 0;

/** One line at a time, so that a long case does not use up the submission's memory. */
function nextLine() {
  const pieces = [];
  let end;
  while ((end = unread.indexOf(10)) < 0) {
    pieces.push(Buffer.from(unread));
    unread = chunk.subarray(0, readSync(REQUESTS, chunk));
    if (unread.length === 0) exit(1);
  }
  const line = pieces.length
    ? Buffer.concat([...pieces, unread.subarray(0, end)]).toString()
    : unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  return line;
}

/** @param {string} reply */
function send(reply) {
  const size = fstatSync(1).size;
  writeSync(REPLIES, (size === printed ? "" : `{"printed":${size}}\n`) + reply + "\n");
  printed = size;
}

/**
 * Says that the last request is finished, and waits for the header of the next.
 * @param {boolean} reusable
 * @returns {{task: string, entry: string, files: string[]}}
 */
function answer(reusable) {
  writeSync(BELL, reusable ? "+" : "-");
  if (readSync(BELL, Buffer.alloc(1)) === 0) exit(1);
  return parse(nextLine());
}

/**
 * @param {Submission} submission
 * @param {(error: unknown, facts?: object) => void} raise
 * @param {boolean} findCulprits
 */
async function runSteps(submission, raise, findCulprits) {
  const steps = new Steps(await submission.load(false), submission);
  const report = findCulprits ? require("./culprits.cjs").watch(submission) : null;
  send('"loaded"');
  for (let line; (line = nextLine());) {
    try {
      const reply = steps.act(parse(line));
      send(typeof reply === "string" ? reply : await reply);
    } catch (error) {
      if (!report) raise(error);
    }
  }
  report?.().forEach((found) => send(stringify({ found })));
}

async function serve() {
  let header = answer(true);
  const submission = new Submission(header.entry, header.files);
  /** @type {(error: unknown, facts?: object) => void} */
  const raise = (error, facts) => send(stringify({ raised: { ...describe(error, submission), ...facts } }, wellFormed));
  /** @type {(error: unknown, facts?: object) => never} */
  const fail = (error, facts) => (raise(error, facts), exit(1));
  Error.stackTraceLimit = 200;
  process.on("uncaughtException", (error) => fail(error));
  if (header.task === "program") {
    return void submission.load(true).catch((error) => fail(error));
  }
  process.exit = (code) => fail(new Error(), { cause: "exit", message: String(code ?? "") });
  process.on("beforeExit", () => fail(new Error("This promise never settles"), { cause: "missing" }));
  for (;;) {
    try {
      if (header.task === "compile") {
        submission.compile(header.entry);
        nextLine();
        send('"loaded"');
      } else {
        await runSteps(submission, raise, header.task === "culprits");
      }
    } catch (error) {
      submission.tainted = true;
      raise(error);
    }
    submission.unload();
    header = answer(!submission.tainted);
  }
}

/** @type {(key: string, value: unknown) => unknown} */
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

serve();
