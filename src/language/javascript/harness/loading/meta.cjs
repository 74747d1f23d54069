// A file's `import.meta`. In TypeScript, CommonJS has one too.
"use strict";

const host = require("../host.cjs");
const { resolveFile } = require("./resolve.cjs");

const { pathToFileURL } = /** @type {typeof import("node:url")} */ (host.require("node:url"));

/**
 * @param {object} load
 * @param {import("./sources.cjs").Sources} load.sources
 * @param {import("./built-in-modules.cjs").BuiltInModules} load.builtIns
 * @param {"program" | "library"} load.role
 * @param {string} file
 */
function metaOf({ sources, builtIns, role }, file) {
  const filename = sources.path(file);
  const find = (/** @type {string} */ name) => resolveFile(sources, name, file, "ERR_MODULE_NOT_FOUND");
  /** @param {string} name */
  const resolve = (name) => {
    if (builtIns.has(name)) return name.replace(/^(node:)?/, "node:");
    const isPath = /^[./]/.test(name);
    const path = isPath ? host.resolve(host.dirname(filename), name) : sources.path(find(name));
    return pathToFileURL(path).href;
  };
  return Object.assign(host.newObject(), {
    dirname: host.dirname(filename),
    filename,
    main: role === "program" && file === sources.entry,
    resolve: host.adopt(resolve),
    url: pathToFileURL(filename).href,
  });
}

module.exports = { metaOf };
