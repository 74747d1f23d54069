// The submission's files. Each is read and compiled once, however often it is loaded.
// A file goes by its path from the entry file's folder, as it does for the grader.
"use strict";

const host = require("../host.cjs");
const { compile } = require("./compile.cjs");

class Sources {
  folder = host.process.cwd();
  /** @type {Map<string, string>} */
  texts = new Map();
  /** @type {Map<string, import("./compile.cjs").Compiled>} */
  compilations = new Map();
  /**
   * Carries out an `import()` for whichever load is under way.
   * @type {(name: string, from: string) => Promise<any>}
   */
  importer = () => Promise.reject(new Error("nothing is loaded"));

  /** @param {import("../channel.cjs").Header} header */
  constructor({ entry, folder, files }) {
    this.entry = entry;
    this.files = files;
    /** The folder that holds all that was handed in. */
    this.root = folder ? this.folder.slice(0, -folder.length) : this.folder;
    // Read now, as the submission could change or remove them.
    for (const file of files) this.text(file);
  }

  /** @param {string} file */
  path(file) {
    return file.startsWith("../") ? host.resolve(this.folder, file) : `${this.folder}/${file}`;
  }

  /**
   * The source file that a stack trace means by `place`, if it is one.
   * @param {string} place
   */
  fileAt(place) {
    const path = place.startsWith("file://") ? decodeURIComponent(place.slice("file://".length)) : place;
    const file = path.startsWith("/") ? host.relative(this.folder, path) : path;
    return this.texts.has(file) ? file : undefined;
  }

  /** @param {string} file */
  text(file) {
    let text = this.texts.get(file);
    if (text === undefined) {
      const withoutMark = host.readFileSync(this.path(file), "utf8").replace(/^\uFEFF/, "");
      text = withoutMark.replace(/^#!/, "//");
      this.texts.set(file, text);
    }
    return text;
  }

  /** @param {string} file */
  compiled(file) {
    let compiled = this.compilations.get(file);
    if (!compiled) {
      compiled = compile(file, this.text(file), (name) => this.importer(name, file));
      this.compilations.set(file, compiled);
    }
    return compiled;
  }

  words() {
    return new Set(this.files.flatMap((file) => this.text(file).match(/[\w$]+/g) ?? []));
  }

  /** @param {RegExp} pattern */
  mention(pattern) {
    return this.files.some((file) => pattern.test(this.text(file)));
  }
}

module.exports = { Sources };
