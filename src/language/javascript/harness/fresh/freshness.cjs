// Decides whether the next load in this process would be just as it is in a new one.
//
// Every built-in that the submission has had within reach is compared with a snapshot. The use of anything whose
// state cannot be seen in that way, such as `process`, a timer or a file, spoils the process.
"use strict";

const host = require("../host.cjs");
const { Garbage } = require("./garbage.cjs");
const { Globals } = require("./globals.cjs");
const { Snapshot } = require("./snapshot.cjs");

class Freshness {
  isSpoilt = false;
  /**
   * Set up by the first case, since many a whole program has no use for them.
   * @type {{snapshot: Snapshot, globals: Globals, garbage: Garbage} | undefined}
   */
  watches;

  /** @param {import("../loading/sources.cjs").Sources} sources */
  constructor(sources) {
    this.sources = sources;
    this.mayMakePromises = sources.mention(/async|await|import|promise|rejects/i);
  }

  spoil() {
    this.isSpoilt = true;
  }

  /**
   * Must be told of anything that outlives a case before the submission gets hold of it.
   * @param {unknown} value
   */
  watch(value) {
    if (!this.isSpoilt) this.watches?.snapshot.add(value);
  }

  /** Whether the process is being watched, and may yet be used again. */
  get isHopeful() {
    return !this.isSpoilt && this.watches !== undefined;
  }

  beginCase() {
    // A spoilt process takes a case only to weigh it again, and what the code had put in a global must be made anew.
    if (this.isSpoilt) this.watches?.globals.restore();
    this.watches ??= this.startWatching();
    host.forgetLastMatch();
  }

  startWatching() {
    const [snapshot, garbage] = [new Snapshot(), new Garbage()];
    for (const builtIn of host.withinReach()) snapshot.add(builtIn);
    const globals = new Globals(this.sources.words(), {
      watch: (value) => snapshot.add(value),
      isWatching: (value) => snapshot.shapes.has(value),
      spoil: () => this.spoil(),
      expectBuffers: () => (garbage.hasBuffers = true),
    });
    return { snapshot, globals, garbage };
  }

  /** Clears up after a case, and tells whether the process is as good as new. */
  async endCase() {
    if (this.isSpoilt || !this.watches) return !this.isSpoilt;
    // The promises that the case left pending run now, on its own clock.
    if (this.mayMakePromises) await new Promise((resolve) => host.setImmediate(resolve));
    const { snapshot, globals, garbage } = this.watches;
    return !this.isSpoilt && globals.restore() && snapshot.isUnchanged() && !garbage.isTooMuch();
  }
}

module.exports = { Freshness };
