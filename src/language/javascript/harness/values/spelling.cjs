// Tells how the submission spelt the property that it is reading, which a proxy is not told: `d.size` or `d[word]`.
"use strict";

/**
 * @typedef {"called" | "dotted" | "computed"} Spelling
 */

const LOOKAHEAD = 40;

/**
 * @param {import("../loading/sources.cjs").Sources} sources
 * @param {string} name
 * @param {Function} trap The proxy's, from which this is called.
 * @returns {Spelling}
 */
function spellingOf(sources, name, trap) {
  const site = callerOf(trap);
  const code = sources.compilations.get(site?.getFileName() ?? "")?.code;
  // Node's own code, and the runtime's, mean the member.
  if (!site || code === undefined) return "dotted";
  const position = site.getPosition();
  const text = code.slice(position, position + name.length + LOOKAHEAD).replace(/^\??\.\s*/, "");
  if (!text.startsWith(name)) return "computed";
  const after = text.slice(name.length);
  // A member is never nullish, so `options.size ?? 10` asks for a key.
  if (/^(?:[\w$]|\s*(?:\]\s*(?:\+\+|--|\S{1,2}=)|\?\?))/.test(after)) return "computed";
  return /^\s*\(/.test(after) ? "called" : "dotted";
}

/**
 * @param {Function} callee
 * @returns {NodeJS.CallSite | undefined}
 */
function callerOf(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, sites) => sites[0];
  Error.stackTraceLimit = 1;
  try {
    const holder = { stack: undefined };
    Error.captureStackTrace(holder, callee);
    return holder.stack;
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
    Error.stackTraceLimit = stackTraceLimit;
  }
}

module.exports = { spellingOf };
