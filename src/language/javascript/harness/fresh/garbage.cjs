// Tells when cases have left so much garbage that the next one would pay for it, in time or in memory.
"use strict";

const host = require("../host.cjs");

const MAX_GARBAGE_KB = 16 << 10;
const PAGE_KB = 4;

class Garbage {
  start = host.resourceUsage();
  /** Whether the submission can make buffers. They count against its limit even if it never touches them. */
  hasBuffers = false;

  isTooMuch() {
    // The kernel's counts are far quicker to get than V8's. The peak misses what was touched below an earlier peak.
    const now = host.resourceUsage();
    const touchedKb = (now.minorPageFault - this.start.minorPageFault) * PAGE_KB;
    if (Math.max(touchedKb, now.maxRSS - this.start.maxRSS) > MAX_GARBAGE_KB) return true;
    return this.hasBuffers && host.require("node:v8").getHeapStatistics().external_memory > MAX_GARBAGE_KB << 10;
  }
}

module.exports = { Garbage };
