// The ES modules of one load.
"use strict";

const { explained } = require("../faults/intent.cjs");
const host = require("../host.cjs");
const { settled } = require("../settled.cjs");
const { isTypeScript } = require("./compile.cjs");
const { HOOK, LINE_OFFSET } = require("./instrument.cjs");
const { metaOf } = require("./meta.cjs");
const { resolveFile } = require("./resolve.cjs");

/** @typedef {import("node:vm").Module} Module */

/**
 * What is needed of the loader.
 * @typedef {object} Load
 * @property {import("./sources.cjs").Sources} sources
 * @property {import("./built-in-modules.cjs").BuiltInModules} builtIns
 * @property {import("../fresh/freshness.cjs").Freshness} freshness
 * @property {"program" | "library"} role
 * @property {Record<string, any>} cache
 * @property {(file: string) => boolean} isEsModule
 * @property {(file: string) => object} newScope
 * @property {(file: string, parent: unknown) => any} exportsOf
 */

/** The last line of a TypeScript file, where there are ES modules, lists the exports that may be only types. */
const TYPES = /^\/\/grade:types (.*)$/m;
/** With a list after it, this names a module that exports each as `undefined`. */
const TYPES_MODULE = "grade:types ";

class EsModules {
  /**
   * By file, or by name for one of Node's.
   * @type {Map<string, Module>}
   */
  modules = new Map();
  /**
   * Graphs that share a module cannot be linked at the same time, so each waits for the last.
   * @type {Promise<unknown>}
   */
  linking = Promise.resolve();

  /** @param {Load} load */
  constructor(load) {
    this.load = load;
  }

  /**
   * @param {string} name
   * @param {string} from
   */
  async import(name, from) {
    // What is imported runs only after the code that asked for it.
    await null;
    return this.run(this.resolve(name, from));
  }

  /** @param {string} file */
  async run(file) {
    if (this.load.sources.mention(/\bexports\b|\brequire\(/)) await this.runImports(file, []);
    return this.evaluate(file);
  }

  /**
   * A CommonJS module has to run before it can be linked, to show what it exports. So that it does not run out of
   * turn, this runs a file's imports one by one, in their order, as far as the first that leads round in a circle.
   * @param {string} file
   * @param {string[]} importers
   * @returns {Promise<boolean>} Whether they have all run.
   */
  async runImports(file, importers) {
    if (importers.includes(file)) return false;
    const module = this.module(file);
    if (module.status !== "unlinked") return true;
    for (const name of Array.prototype.slice.call(module.dependencySpecifiers ?? [])) {
      const imported = this.resolve(name, file);
      if (!(await this.runImports(imported, [...importers, file]))) return false;
      if (this.module(imported).status === "unlinked") await this.evaluate(imported);
    }
    return true;
  }

  /** @param {string} file */
  async evaluate(file) {
    const module = this.module(file);
    const linked = this.linking.then(() => this.link(module));
    this.linking = linked.catch(() => {});
    await linked;
    await settled(module.evaluate());
    return module;
  }

  /** @param {Module} module */
  async link(module) {
    if (module.status !== "unlinked") return;
    try {
      await settled(module.link((name, from) => this.module(this.resolve(name, from.identifier))));
    } catch (error) {
      const lacksExport = /does not provide an export/.test(/** @type {Error} */ (error)?.message);
      throw lacksExport ? explained(/** @type {Error} */ (error), { cause: "unloadable" }) : error;
    }
  }

  /**
   * Only Node's own loader can run an ES module without waiting, and only in some versions.
   * @param {string} file
   */
  require(file) {
    const { sources, builtIns, freshness, cache } = this.load;
    const imported = this.modules.get(file);
    if (imported?.status === "evaluated") return imported.namespace;
    freshness.spoil();
    builtIns.adaptAllMentioned();
    // Each loader gets the CommonJS modules that the other has run.
    Object.assign(host.require.cache, cache);
    try {
      return host.require(sources.path(file));
    } catch (error) {
      if (Reflect.get(Object(error), "code") !== "ERR_REQUIRE_ESM") throw error;
      const message = `${file} is an ES module, so with this version of Node it needs \`import\`, not \`require\``;
      throw explained(/** @type {Error} */ (error), { cause: "unloadable", message });
    } finally {
      Object.assign(cache, host.require.cache);
    }
  }

  /**
   * @param {string} name
   * @param {string} from
   */
  resolve(name, from) {
    const { builtIns, sources } = this.load;
    if (builtIns.has(name) || name.startsWith(TYPES_MODULE)) return name;
    return resolveFile(sources, name, from, "ERR_MODULE_NOT_FOUND");
  }

  /** @param {string} file */
  module(file) {
    let module = this.modules.get(file);
    if (!module) {
      module = this.newModule(file);
      this.modules.set(file, module);
    }
    return module;
  }

  /**
   * @param {string} file
   * @returns {Module}
   */
  newModule(file) {
    const { load } = this;
    if (load.builtIns.has(file)) return moduleOf(load.builtIns.get(file));
    if (file.startsWith(TYPES_MODULE)) return moduleOf({}, file.slice(TYPES_MODULE.length));
    const types = isTypeScript(file) ? TYPES.exec(load.sources.text(file))?.[1] : undefined;
    if (!load.isEsModule(file)) {
      const exports = load.exportsOf(file, host.newObject());
      return moduleOf(exports, types, isTypeScript(file) && exports?.__esModule ? exports.default : exports);
    }
    // A module's own exports come before those of a star.
    const ending = types ? `\nexport * from "${TYPES_MODULE}${types}";` : "";
    return new host.SourceTextModule(load.sources.compiled(file).code + ending, {
      identifier: file,
      lineOffset: LINE_OFFSET,
      importModuleDynamically: (name) => this.import(name, file),
      initializeImportMeta: (meta) => this.fillMeta(meta, file),
    });
  }

  /**
   * @param {ImportMeta} meta
   * @param {string} file
   */
  fillMeta(meta, file) {
    Object.assign(meta, metaOf(this.load, file));
    Object.defineProperty(meta, HOOK, { value: this.load.newScope(file) });
  }
}

/**
 * What CommonJS exports, as an ES module.
 * @param {any} exports
 * @param {string} [types] Further names, with spaces between.
 * @param {unknown} [byDefault]
 */
function moduleOf(exports, types, byDefault = exports) {
  const hasNames = typeof exports === "function" || (typeof exports === "object" && !Array.isArray(exports));
  const blanks = Object.fromEntries(types?.split(" ").map((name) => [name, undefined]) ?? []);
  const all = { ...blanks, ...(hasNames ? exports : {}), default: byDefault };
  return new host.SyntheticModule(Object.keys(all), function () {
    for (const [name, value] of Object.entries(all)) this.setExport(name, value);
  });
}

module.exports = { EsModules };
