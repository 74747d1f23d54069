// How the editor and the listings read each language.

import { cpp, java, javascript, python, rust } from "../../vendor/codemirror.js";

/**
 * @typedef {object} Mode
 * @property {string} name As the server has it.
 * @property {string} label
 * @property {string[]} extensions
 * @property {() => import("../../vendor/codemirror.js").LanguageSupport} support
 * @property {number} indent
 */

const typescript = () => javascript({ typescript: true });

/** @type {Mode[]} */
const MODES = [
  { name: "python", label: "Python", extensions: ["py", "pyi", "ipynb"], support: python, indent: 4 },
  { name: "javascript", label: "JavaScript", extensions: ["js", "mjs", "cjs"], support: javascript, indent: 2 },
  { name: "typescript", label: "TypeScript", extensions: ["ts", "mts", "cts"], support: typescript, indent: 2 },
  { name: "rust", label: "Rust", extensions: ["rs"], support: rust, indent: 4 },
  { name: "java", label: "Java", extensions: ["java"], support: java, indent: 4 },
  { name: "cpp", label: "C++", extensions: ["cpp", "cc", "cxx", "hpp", "hh", "h"], support: cpp, indent: 4 },
  { name: "c", label: "C", extensions: ["c", "h"], support: cpp, indent: 4 },
];

/** @param {string} word A language's name or extension, as after a Markdown fence, or "interface" for a problem's. */
export function modeNamed(word) {
  const name = word === "interface" ? "pyi" : word.toLowerCase();
  return MODES.find((mode) => [mode.name, mode.label.toLowerCase(), ...mode.extensions].includes(name));
}

/** @param {string} path */
export function modesOfFile(path) {
  return MODES.filter((mode) => mode.extensions.some((extension) => path.toLowerCase().endsWith(`.${extension}`)));
}
