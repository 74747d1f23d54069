// Hands out Node's own modules, each adapted to grading when it is first asked for.
"use strict";

const host = require("../host.cjs");
const { intercept } = require("../intercept.cjs");
const { onFirstTouch, wiredCopy } = require("../tripwire.cjs");

/** Those whose state is all in their properties. */
const TRANSPARENT = ["assert", "path"];

class BuiltInModules {
  /**
   * What the submission gets from `createRequire`, for whichever load is under way.
   * @type {((path: string) => unknown) | undefined}
   */
  createRequire;
  /** @type {object | undefined} */
  readOnlyFs;

  /**
   * Those that have yet to be applied, by the module's name.
   * @type {Map<string, (exports: any) => void>}
   */
  adaptations = new Map([
    ["crypto", (crypto) => require("../fresh/crypto.cjs").seedCrypto(crypto)],
    ["fs", (fs) => this.adaptFs(fs)],
    ["module", (module) => this.adaptModule(module)],
    ["readline", (readline) => this.adaptReadline(readline)],
    ["worker_threads", (threads) => require("../sandboxed.cjs").fitWorkers(threads, this.sources.root)],
  ]);

  /**
   * @param {import("./sources.cjs").Sources} sources
   * @param {import("../fresh/freshness.cjs").Freshness} freshness
   * @param {() => boolean} marksPrompts
   */
  constructor(sources, freshness, marksPrompts) {
    this.sources = sources;
    this.freshness = freshness;
    this.marksPrompts = marksPrompts;
    // The ways in that need no `require`.
    onFirstTouch(host.global, "crypto", () => this.adapt("crypto"));
    onFirstTouch(host.process, "stdin", () => this.adaptStdin());
    onFirstTouch(host.process, "memoryUsage", () => require("../sandboxed.cjs").mendMemoryUsage());
    intercept(host.process, "getBuiltinModule", (proceed, [name]) => (this.has(name) ? this.get(name) : proceed()));
  }

  /** @param {unknown} name */
  has(name) {
    return typeof name === "string" && host.isBuiltin(name);
  }

  /** @param {string} name */
  get(name) {
    const [family] = name.replace(/^node:/, "").split("/");
    const exports = host.require(name);
    this.adapt(family);
    const isWatchedFs = exports === host.require("node:fs") && (this.readOnlyFs || this.freshness.isHopeful);
    if (isWatchedFs) return (this.readOnlyFs ??= this.makeReadOnlyFs(exports));
    if (TRANSPARENT.includes(family)) this.freshness.watch(exports);
    else this.freshness.spoil();
    return exports;
  }

  /**
   * To read a whole file, as most programs read their input, leaves no trace.
   * @param {object} fs
   */
  makeReadOnlyFs(fs) {
    const spoil = () => this.freshness.spoil();
    const copy = wiredCopy(fs, ["readFileSync"], spoil);
    intercept(copy, "readFileSync", (proceed, [, options]) => {
      if (options?.flag) spoil();
      return proceed();
    });
    this.freshness.watch(copy);
    this.freshness.watch(host.Buffer);
    return copy;
  }

  /** @param {string} name */
  adapt(name) {
    const adaptation = this.adaptations.get(name);
    this.adaptations.delete(name);
    adaptation?.(host.require(`node:${name}`));
  }

  /** For code that Node's own loader is about to run. */
  adaptAllMentioned() {
    const words = this.sources.words();
    for (const name of [...this.adaptations.keys()]) {
      if (words.has(name)) this.adapt(name);
    }
  }

  /** @param {typeof import("node:module")} module */
  adaptModule(module) {
    intercept(module, "createRequire", (proceed, [from]) => {
      // It checks its argument.
      proceed();
      const isUrl = String(from).startsWith("file:");
      return this.createRequire?.(isUrl ? host.require("node:url").fileURLToPath(from) : from);
    });
  }

  /** @param {typeof import("node:fs")} fs */
  adaptFs(fs) {
    if (this.marksPrompts()) require("../input/prompts.cjs").markFileReads(fs);
  }

  /** @param {typeof import("node:readline")} readline */
  adaptReadline(readline) {
    if (this.marksPrompts()) require("../input/prompts.cjs").markLineReads(readline);
  }

  adaptStdin() {
    if (this.sources.mention(/readline/) && this.sources.mention(/\.question\b/)) {
      require("../input/typist.cjs").typeAnswers();
    } else if (host.fstatSync(0).isFIFO()) {
      require("../input/typist.cjs").letGoWhilePaused();
    }
    if (this.marksPrompts()) require("../input/prompts.cjs").markStreamReads(host.process.stdin);
  }
}

module.exports = { BuiltInModules };
