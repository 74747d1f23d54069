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

/**
 * @param {{Worker: typeof import("node:worker_threads").Worker}} threads
 * @param {string} root
 */
function fitWorkers(threads, root) {
  hideOuterPackages(root);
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

/**
 * Node looks upwards for a `package.json`, and some versions give up on one that they may not read.
 * @param {string} root The folder that holds all that was handed in.
 */
function hideOuterPackages(root) {
  for (let folder = root; folder !== "/"; folder = host.dirname(folder)) {
    if (!host.existsSync(`${folder}/package.json`)) continue;
    if (folder !== root) host.writeFileSync(`${root}/package.json`, "{}");
    return;
  }
}

module.exports = { fitWorkers, hideOuterPackages, mendMemoryUsage };
