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

/** For a conversation, in which a line may not have come yet. The pipe keeps Node alive only while one is wanted. */
class PipeTypist extends Typist {
  rest = "";
  isPipeClosed = false;

  /** @param {NodeJS.ReadStream} pipe */
  constructor(pipe) {
    super();
    this.pipe = pipe.setEncoding("utf8").unref();
    pipe.on("data", (text) => {
      this.rest += text;
      pipe.unref();
      this.typeSoon();
    });
    pipe.on("end", () => {
      this.isPipeClosed = true;
      this.typeSoon();
    });
    this.stream.on("pause", () => pipe.unref()).on("resume", () => this.typeSoon());
  }

  typeLine() {
    if (this.isPipeClosed || this.rest.includes("\n")) super.typeLine();
    else this.listen();
  }

  typeAll() {
    if (this.isPipeClosed) return super.typeAll();
    this.isOverheard = true;
    this.stream.push(this.rest);
    this.rest = "";
    this.listen();
  }

  listen() {
    if (this.stream.readableFlowing) this.pipe.ref();
  }
}

/** Node reads ahead from a pipe even once it is paused, and so would not end as it does at a terminal. */
function letGoWhilePaused() {
  const pipe = host.process.stdin;
  pipe.on("pause", () => pipe.unref()).on("resume", () => pipe.ref());
  pipe.on("newListener", (event) => event === "readable" && pipe.ref());
}

/** Takes the place of `process.stdin`. */
function typeAnswers() {
  const typist = host.fstatSync(0).isFIFO() ? new PipeTypist(host.process.stdin) : new Typist();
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

module.exports = { letGoWhilePaused, typeAnswers };
