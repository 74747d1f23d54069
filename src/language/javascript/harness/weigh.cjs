// Weighs the live memory, for `memory: bounded`.
"use strict";

const host = require("./host.cjs");

const { getHeapStatistics } = /** @type {typeof import("node:v8")} */ (host.require("node:v8"));
const ROUNDS = 4;

/** V8 frees some things only after several collections, and at times counts a page that is empty. */
function liveBytes() {
  let least = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    globalThis.gc?.();
    const heap = getHeapStatistics();
    least = Math.min(least, heap.used_heap_size + heap.external_memory);
  }
  return least;
}

module.exports = { liveBytes };
