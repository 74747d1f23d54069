// Mends the harmless parts of Node that the sandbox would break.
"use strict";

const host = require("./host.cjs");
const { intercept } = require("./intercept.cjs");

/** From Node 24, each thread would otherwise map more for its compiled code than the memory limit allows. */
const WORKER_CODE_RANGE_MB = 16;

/** `process.memoryUsage` reads `/proc`. The peak stands in for the resident size. */
function mendMemoryUsage() {
  const rss = () => host.resourceUsage().maxRSS * 1024;
  intercept(host.process.memoryUsage, "rss", rss);
  intercept(host.process, "memoryUsage", () => {
    const heap = host.require("node:v8").getHeapStatistics();
    const { total_heap_size: heapTotal, used_heap_size: heapUsed, external_memory: external } = heap;
    return Object.assign(host.newObject(), { rss: rss(), heapTotal, heapUsed, external, arrayBuffers: external });
  });
}

/** @param {{Worker: typeof import("node:worker_threads").Worker}} threads */
function fitWorkers(threads) {
  threads.Worker = class Worker extends threads.Worker {
    /**
     * @param {string | URL} file
     * @param {import("node:worker_threads").WorkerOptions} [options]
     */
    constructor(file, options) {
      const resourceLimits = { codeRangeSizeMb: WORKER_CODE_RANGE_MB, ...options?.resourceLimits };
      super(file, { ...options, resourceLimits });
    }
  };
}

module.exports = { fitWorkers, mendMemoryUsage };
