// Finds the file that `require` or `import` names, by Node's own rules for `require`, which are the more lenient.
"use strict";

const { explained } = require("../faults/intent.cjs");
const host = require("../host.cjs");
const { hideOuterPackages } = require("../sandboxed.cjs");
const { isTypeScript } = require("./compile.cjs");

const ENDINGS = ["", ".cjs", ".mjs"];
const TYPESCRIPT_ENDINGS = ["", ".ts", ".mts", ".cts", "/index.ts"];
const PATH = /^[./]/;
const HELP = "Only Node's standard library and your own files, as in './helper.js', can be imported.";

/**
 * @param {import("./sources.cjs").Sources} sources
 * @param {string} name
 * @param {string} from
 * @param {"MODULE_NOT_FOUND" | "ERR_MODULE_NOT_FOUND"} code That of the error, which differs for `import`.
 * @returns {string}
 */
function resolveFile(sources, name, from, code) {
  const request = name.startsWith("file:") ? host.require("node:url").fileURLToPath(name) : name;
  const mayBeAlias = isTypeScript(from) && !PATH.test(request);
  const aliases = mayBeAlias ? require("./aliases.cjs").aliasesOf(sources, request) : [];
  for (const each of [...aliases, request]) {
    const file = findFile(sources, each, from);
    if (file) return file;
  }
  const error = Object.assign(new host.Error(`Cannot find module '${name}'`), { code });
  throw explained(error, { cause: "unloadable", help: HELP, frames: [placeOf(sources, name, from)] });
}

/**
 * @param {import("./sources.cjs").Sources} sources
 * @param {string} request
 * @param {string} from
 */
function findFile(sources, request, from) {
  const typeScript = findTypeScript(sources, request, from);
  if (typeScript) return typeScript;
  hideOuterPackages(sources.root);
  const nodeRequire = host.createRequire(sources.path(from));
  for (const ending of ENDINGS) {
    try {
      const path = nodeRequire.resolve(request + ending);
      // What happens to be installed on this machine must not decide a grade.
      if (path.startsWith(`${sources.root}/`)) return host.relative(sources.folder, path);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  return undefined;
}

/**
 * In TypeScript `./x.js` means `./x.ts`, which comes before what was once compiled from it.
 * @param {import("./sources.cjs").Sources} sources
 * @param {string} request
 * @param {string} from
 */
function findTypeScript(sources, request, from) {
  if (!PATH.test(request)) return undefined;
  const path = host.resolve(host.dirname(sources.path(from)), request.replace(/\.([cm]?)js$/, ".$1ts"));
  const files = TYPESCRIPT_ENDINGS.map((ending) => host.relative(sources.folder, path + ending));
  return files.find((file) => isTypeScript(file) && sources.files.includes(file));
}

/**
 * Where `file` first mentions `name`.
 * @param {import("./sources.cjs").Sources} sources
 * @param {string} name
 * @param {string} file
 */
function placeOf(sources, name, file) {
  const lines = (sources.texts.get(file) ?? "").split("\n");
  const quoted = lines.findIndex((text) => text.includes(`"${name}"`) || text.includes(`'${name}'`));
  return { file, line: 1 + (quoted < 0 ? lines.findIndex((text) => text.includes(name)) : quoted) };
}

module.exports = { resolveFile };
