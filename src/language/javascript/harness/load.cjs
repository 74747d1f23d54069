// Loads a submission's modules afresh, whichever style they are in, and gives access to their top-level names.
"use strict";

const { readFileSync } = require("node:fs");
const { isBuiltin } = require("node:module");
const { posix } = require("node:path");
const vm = require("node:vm");

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
const NEEDS_MODULE = /import statement|token 'export'|import\.meta|await is only valid/;
const STATELESS = /^(node:)?(assert|path|util|querystring)(\/|$)/;
// Only code inside a module can see its names, so each gets this after its last line.
const PEEK = "(__name) => eval(__name)";

/**
 * @typedef {object} Loaded
 * @property {any} exports
 * @property {(name: string) => unknown} [__peek]
 */

/** An error that has no stack in the submission to tell where it is. */
class Unloadable extends Error {
  /** @type {(message: string, facts: object) => Unloadable} */
  static because = (message, facts) => Object.assign(new Unloadable(message), { facts });
  facts = {};
}

class Submission {
  /** Whether loading again in this process might not be a fresh start. */
  tainted = false;
  /** @type {Map<string, Loaded>} */
  scripts = new Map();
  /** @type {Map<string, vm.Module>} */
  modules = new Map();
  /** @type {Map<string, Function | null>} */
  compiled = new Map();
  folder = process.cwd();
  globals = new Set(Object.keys(globalThis));
  /** @type {Loaded | undefined} */
  main;

  /**
   * @param {string} entry
   * @param {string[]} files
   */
  constructor(entry, files) {
    this.entry = entry;
    this.files = files;
  }

  /** @param {string} file */
  source(file) {
    return readFileSync(`${this.folder}/${file}`, "utf8").replace(/^\uFEFF?(#!)?/, (_, shebang) =>
      shebang ? "//" : "",
    );
  }

  /**
   * The file as a CommonJS function, or null if it is an ES module.
   * @param {string} file
   */
  compile(file) {
    let compiled = this.compiled.get(file);
    if (compiled !== undefined) return compiled;
    const source = this.source(file);
    const options = { filename: file, importModuleDynamically: this.importer(file) };
    try {
      // On its own first, so that an error never points into our addition.
      vm.compileFunction(source, PARAMETERS, { filename: file });
      compiled = vm.compileFunction(
        `${source}\n;module.__peek = ${PEEK};`,
        PARAMETERS,
        source.includes("import") ? options : { filename: file },
      );
    } catch (error) {
      if (!file.endsWith(".mjs") && !NEEDS_MODULE.test(String(error)) && !/^(import|export)\s/m.test(source))
        throw syntaxError(error, file);
      compiled = null;
    }
    this.compiled.set(file, compiled);
    return compiled;
  }

  /**
   * @param {boolean} asProgram
   * @returns {Promise<Loaded>}
   */
  async load(asProgram) {
    if (asProgram) {
      this.main = { exports: {} };
      process.argv[1] = `${this.folder}/${this.entry}`;
    }
    if (this.compile(this.entry)) return this.script(this.entry);
    const exports = /** @type {any} */ ((await this.evaluated(this.module(this.entry))).namespace);
    return { exports, __peek: exports.__peek };
  }

  unload() {
    this.scripts.clear();
    this.modules.clear();
    // Assigning to a name that was never declared makes a global.
    for (const name of Object.keys(globalThis)) {
      if (!this.globals.has(name)) Reflect.deleteProperty(globalThis, name);
    }
  }

  /**
   * The file that `name` means in the file `from`, or `name` itself for one of Node's modules.
   * @param {string} name
   * @param {string} from
   */
  resolve(name, from) {
    if (isBuiltin(name)) {
      this.tainted ||= !STATELESS.test(name);
      return name;
    }
    const path = posix.relative(this.folder, posix.resolve(this.folder, posix.dirname(from), name));
    const file = ["", ".js", ".cjs", ".mjs", "/index.js"]
      .map((ending) => path + ending)
      .find((each) => this.files.includes(each));
    if (file && /^[./]/.test(name)) return file;
    const line =
      this.source(from)
        .split("\n")
        .findIndex((text) => text.includes(name)) + 1;
    throw Unloadable.because(`Cannot find module '${name}'`, {
      help: "Only Node's standard library and your own files, as in './helper.js', can be imported.",
      frames: [{ file: from, line }],
    });
  }

  /**
   * @param {string} file
   * @returns {Loaded}
   */
  script(file) {
    if (isBuiltin(file)) return { exports: require(file) };
    let loaded = this.scripts.get(file);
    if (!loaded) {
      const run = this.compile(file);
      if (!run) throw Unloadable.because(`${file} is an ES module, so it needs \`import\`, not \`require\``, {});
      loaded = (file === this.entry && this.main) || { exports: {} };
      this.scripts.set(file, loaded);
      const own = Object.assign((/** @type {string} */ name) => this.script(this.resolve(name, file)).exports, {
        main: this.main,
      });
      const path = `${this.folder}/${file}`;
      Object.assign(loaded, { filename: path, parent: loaded === this.main ? null : {} });
      run.call(loaded.exports, loaded.exports, own, loaded, path, posix.dirname(path));
    }
    return loaded;
  }

  /**
   * @param {string} file
   * @returns {vm.Module}
   */
  module(file) {
    let module = this.modules.get(file);
    if (module) return module;
    if (isBuiltin(file) || this.compile(file)) {
      const { exports } = this.script(file);
      const all = { ...exports, default: exports };
      module = new vm.SyntheticModule(Object.keys(all), function () {
        Object.entries(all).forEach(([name, value]) => this.setExport(name, value));
      });
    } else {
      module = this.parseModule(file);
    }
    this.modules.set(file, module);
    return module;
  }

  /** @param {string} file */
  parseModule(file) {
    const path = `${this.folder}/${file}`;
    try {
      return new vm.SourceTextModule(`${this.source(file)}\n;export const __peek = ${PEEK};`, {
        identifier: file,
        importModuleDynamically: this.importer(file),
        initializeImportMeta: (meta) =>
          Object.assign(meta, {
            url: `file://${path}`,
            filename: path,
            dirname: posix.dirname(path),
            main: !!this.main && file === this.entry,
          }),
      });
    } catch (error) {
      // Node hides the line of a module's syntax error. Without its imports and exports, a script has the same one.
      const script = this.source(file).replace(
        /^import\b[^;]*?["'];?$|^export\s*[{*].*|^export( default)?|\bawait\b/gm,
        (text) => text.replace(/./g, " "),
      );
      try {
        vm.compileFunction(script, [], { filename: file });
      } catch (located) {
        throw syntaxError(located, file);
      }
      throw syntaxError(error, file);
    }
  }

  /** @param {string} file */
  importer(file) {
    return (/** @type {string} */ name) => this.evaluated(this.module(this.resolve(name, file)));
  }

  /** @param {vm.Module} module */
  async evaluated(module) {
    if (module.status === "unlinked")
      await module.link((name, from) => this.module(this.resolve(name, from.identifier)));
    await module.evaluate();
    return module;
  }
}

/**
 * @param {any} error
 * @param {string} file
 */
function syntaxError(error, file) {
  const line = Number(/^.*:(\d+)\n/.exec(error.stack)?.[1] ?? 0);
  return Unloadable.because(error.message, { kind: error.name, frames: [{ file, line }] });
}

module.exports = { Submission, Unloadable };
