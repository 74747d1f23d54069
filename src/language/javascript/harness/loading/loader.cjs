// One load of a submission, in which each of its modules runs afresh. Node's own loader would keep them for good.
"use strict";

const { explained } = require("../faults/intent.cjs");
const host = require("../host.cjs");
const { Scope } = require("./instrument.cjs");

/**
 * The entry file, once it has run.
 * @typedef {object} Loaded
 * @property {() => any} exports
 * @property {(name: string) => unknown} peek
 * @property {(name: string) => unknown} imported
 */

class Loader {
  /**
   * By file, for each that has begun to run.
   * @type {Map<string, Scope>}
   */
  scopes = new Map();
  /**
   * The `module` of each CommonJS or JSON file, by its full path. It is the submission's `require.cache`.
   * @type {Record<string, any>}
   */
  cache = Object.setPrototypeOf(host.newObject(), null);
  /** @type {import("./es-modules.cjs").EsModules | undefined} */
  #esModules;
  /** The entry file's `module`, if it runs as a program. */
  main = undefined;

  /**
   * @param {import("./sources.cjs").Sources} sources
   * @param {import("./built-in-modules.cjs").BuiltInModules} builtIns
   * @param {import("../fresh/freshness.cjs").Freshness} freshness
   * @param {"program" | "library"} role
   */
  constructor(sources, builtIns, freshness, role) {
    this.sources = sources;
    this.builtIns = builtIns;
    this.freshness = freshness;
    this.role = role;
    sources.importer = (name, from) => this.esModules.import(name, from);
    builtIns.createRequire = (path) => {
      const file = host.relative(sources.folder, path.endsWith("/") ? `${path}index.js` : path);
      return this.newModule(file, null).require;
    };
  }

  get esModules() {
    return (this.#esModules ??= new (require("./es-modules.cjs").EsModules)(this));
  }

  /** @returns {Loaded | Promise<Loaded>} */
  loadEntry() {
    const { entry } = this.sources;
    const peek = (/** @type {string} */ name) => this.scopes.get(entry)?.peek(name);
    const imported = (/** @type {string} */ name) => this.scopes.get(entry)?.imported(name);
    if (this.isEsModule(entry)) {
      return this.esModules.run(entry).then(({ namespace }) => ({ exports: () => namespace, peek, imported }));
    }
    const module = this.newEntryModule();
    this.run(entry, module);
    return { exports: () => module.exports, peek, imported };
  }

  newEntryModule() {
    // Code that is not the program has a parent, which is one way for it to tell.
    const module = this.newModule(this.sources.entry, this.role === "program" ? null : host.newObject());
    if (this.role === "program") {
      module.id = ".";
      this.main = module.require.main = host.process.mainModule = module;
    }
    return module;
  }

  /**
   * The names of CommonJS, for TypeScript that has to be an ES module.
   * @param {string} file
   */
  commonJsNames(file) {
    const module = file === this.sources.entry ? this.newEntryModule() : this.newModule(file, host.newObject());
    return { module, exports: module.exports, require: module.require, __filename: module.filename, __dirname: module.path };
  }

  /** @param {string} file */
  isEsModule(file) {
    return !file.endsWith(".json") && !this.sources.compiled(file).run;
  }

  /** @param {string} file */
  newScope(file) {
    const scope = new Scope({
      meta: () => require("./meta.cjs").metaOf(this, file),
      commonJs: () => this.commonJsNames(file),
    });
    this.scopes.set(file, scope);
    return scope;
  }

  /**
   * @param {string} name
   * @param {string} from
   */
  resolve(name, from) {
    return require("./resolve.cjs").resolveFile(this.sources, name, from, "MODULE_NOT_FOUND");
  }

  /**
   * What a CommonJS or JSON file exports.
   * @param {string} file
   * @param {any} parent
   */
  exportsOf(file, parent) {
    let module = this.cache[this.sources.path(file)];
    if (!module) {
      module = this.newModule(file, parent);
      if (Array.isArray(parent.children)) Array.prototype.push.call(parent.children, module);
      this.run(file, module);
    }
    return module.exports;
  }

  /**
   * @param {string} file
   * @param {any} module
   */
  run(file, module) {
    this.cache[module.filename] = module;
    try {
      if (file.endsWith(".json")) module.exports = readJson(module.filename, file);
      else this.runScript(file, module);
    } catch (error) {
      delete this.cache[module.filename];
      throw error;
    }
    module.loaded = true;
  }

  /**
   * @param {string} file
   * @param {any} module
   */
  runScript(file, module) {
    const run = /** @type {Function} */ (this.sources.compiled(file).run);
    // It is the script's `arguments.callee`.
    this.freshness.watch(run);
    const { exports, filename, path } = module;
    Reflect.apply(run, exports, [exports, module.require, module, filename, path, this.newScope(file)]);
  }

  /**
   * @param {string} file
   * @param {unknown} parent
   */
  newModule(file, parent) {
    const { builtIns, sources } = this;
    const filename = sources.path(file);
    const [module, children] = [host.newObject(), host.newArray()];
    /** @param {string} name */
    const require = (name) => (builtIns.has(name) ? builtIns.get(name) : this.requireFile(name, file, module));
    /** @param {string} name */
    const resolve = (name) => (builtIns.has(name) ? name : sources.path(this.resolve(name, file)));
    define(host.adopt(require), { resolve: host.adopt(resolve), main: this.main, cache: this.cache });
    const path = filename.slice(0, filename.lastIndexOf("/"));
    const names = { id: filename, filename, path, paths: host.newArray() };
    return define(module, { ...names, exports: host.newObject(), loaded: false, parent, children, require });
  }

  /**
   * @param {string} name
   * @param {string} from
   * @param {unknown} parent
   */
  requireFile(name, from, parent) {
    const file = this.resolve(name, from);
    return this.isEsModule(file) ? this.esModules.require(file) : this.exportsOf(file, parent);
  }
}

/**
 * Unlike assignment, this is not led astray by what the submission has put on a prototype.
 * @param {any} object
 * @param {object} properties
 */
function define(object, properties) {
  return Object.defineProperties(object, Object.getOwnPropertyDescriptors(properties));
}

/**
 * @param {string} path
 * @param {string} file
 */
function readJson(path, file) {
  const text = host.readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  try {
    return host.parseJson(text);
  } catch (error) {
    const unparsable = /** @type {Error} */ (error);
    unparsable.message = `${file}: ${unparsable.message}`;
    throw explained(unparsable, { cause: "unloadable" });
  }
}

module.exports = { Loader };
