// Gives the input to a program that asks questions as a person at a terminal would: one line for each question.
// From a file, `readline` takes all the lines at once, and drops those for which no question is waiting yet.
"use strict";

const host = require("../host.cjs");
const { intercept } = require("../intercept.cjs");

const { Readable } = /** @type {typeof import("node:stream")} */ (host.require("node:stream"));

class Typist {
  stream = Object.assign(new Readable({ read() {} }), { fd: 0 });
  /**
   * What has yet to be typed. It is read when it is first needed.
   * @type {string | undefined}
   */
  rest;
  hasEnded = false;
  isAsked = false;
  /** Whether something listens for every line. */
  isOverheard = false;

  ask() {
    this.isAsked = true;
    this.typeSoon();
  }

  overhear() {
    this.isOverheard = true;
    this.typeSoon();
  }

  typeSoon() {
    host.setImmediate(() => {
      if (this.isAsked) this.typeLine();
      else if (this.isOverheard) this.typeAll();
    });
  }

  typeLine() {
    this.isAsked = false;
    this.rest ??= host.readFileSync(0, "utf8");
    if (this.rest === "") return this.typeAll();
    const end = this.rest.indexOf("\n") + 1;
    const line = end > 0 ? this.rest.slice(0, end) : `${this.rest}\n`;
    this.rest = this.rest.slice(line.length);
    this.stream.push(line);
    if (this.isOverheard) this.typeSoon();
  }

  typeAll() {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.stream.push(this.rest ?? host.readFileSync(0, "utf8"));
    this.stream.push(null);
    this.rest = "";
  }
}

/** Takes the place of `process.stdin`. */
function typeAnswers() {
  const typist = new Typist();
  Object.defineProperty(host.process, "stdin", { value: typist.stream });
  const { Interface } = host.require("node:readline");
  const base = Object.getPrototypeOf(Interface.prototype);
  // Each `question` is printed by `prompt`, in `readline/promises` too.
  intercept(base, "prompt", (proceed, _, reader) => {
    proceed();
    if (reader.input === typist.stream) typist.ask();
  });
  intercept(base, "on", (proceed, [event], reader) => {
    if (event === "line" && reader.input === typist.stream) typist.overhear();
    return proceed();
  });
  // With nothing else left to do, the program must be waiting for the rest, or for the end.
  host.process.prependOnceListener("beforeExit", () => typist.typeAll());
}

module.exports = { typeAnswers };
