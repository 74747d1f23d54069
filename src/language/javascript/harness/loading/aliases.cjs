// What `paths` and `baseUrl` in a tsconfig.json make of an import such as "@/lib/queue".
"use strict";

const host = require("../host.cjs");

/** A string, or else a comment. */
const COMMENTS = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g;
const LAST_COMMAS = /("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g;

/**
 * The full paths that `name` may stand for, the likeliest first.
 * @param {import("./sources.cjs").Sources} sources
 * @param {string} name
 * @returns {string[]}
 */
function aliasesOf(sources, name) {
  let folder = sources.folder;
  while (folder.length > sources.root.length && !host.existsSync(`${folder}/tsconfig.json`)) {
    folder = host.dirname(folder);
  }
  try {
    const text = host.readFileSync(`${folder}/tsconfig.json`, "utf8").trim();
    const { baseUrl, paths = {} } = JSON.parse(text.replace(COMMENTS, "$1").replace(LAST_COMMAS, "$1")).compilerOptions;
    const targets = targetsOf(paths, name);
    if (baseUrl !== undefined) targets.push(name);
    return targets.map((target) => host.resolve(folder, baseUrl ?? "", target));
  } catch {
    // There are no settings, or they have a mistake.
    return [];
  }
}

/**
 * @param {Record<string, string[]>} paths
 * @param {string} name
 */
function targetsOf(paths, name) {
  const patterns = Object.keys(paths).sort((a, b) => b.split("*")[0].length - a.split("*")[0].length);
  return patterns.flatMap((pattern) => {
    const [start, end] = pattern.split("*");
    if (end === undefined) return name === pattern ? paths[pattern] : [];
    if (!name.startsWith(start) || !name.endsWith(end)) return [];
    const middle = name.slice(start.length, name.length - end.length);
    return paths[pattern].map((target) => target.replace("*", () => middle));
  });
}

module.exports = { aliasesOf };
