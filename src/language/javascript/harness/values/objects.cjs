// Instances of the classes to which the interface gives fields: reading them, and making lists and trees of them.
"use strict";

const { findMember, spellingIn, spellings } = require("../names.cjs");
const { isRecord } = require("./collections.cjs");

/**
 * As the grader's `language/protocol.rs` describes it. `takesLiterals` is ours: whether a literal can be one.
 * @typedef {{name: string, fields: string[], is_forward: boolean[], takesLiterals?: boolean}} Class
 */

/** In place of a field that an object lacks. */
const ABSENT = Symbol("absent");

/**
 * The nearest of `classes` that `value` is an instance of, or all that it fits if it is a literal.
 * @param {unknown} value
 * @param {Class[]} classes
 */
function classesOf(value, classes) {
  if (typeof value !== "object" || value === null) return [];
  if (isRecord(value)) return classes.filter((kind) => kind.takesLiterals && hasJustFields(value, kind));
  for (let prototype = Object.getPrototypeOf(value); prototype; prototype = Object.getPrototypeOf(prototype)) {
    const name = prototype.constructor?.name;
    const found = classes.find((each) => each.name === name);
    if (found) return [found];
  }
  return [];
}

/**
 * Links may be left out.
 * @param {object} literal
 * @param {Class} kind
 */
function hasJustFields(literal, { fields, is_forward }) {
  const needed = fields.slice(0, fields.length - is_forward.length);
  if (!needed.every((field) => spellingIn(literal, field))) return false;
  const allowed = fields.flatMap(spellings);
  return Object.keys(literal).every((key) => allowed.includes(key));
}

/**
 * A getter method will do, as it does for a step.
 * @param {any} owner
 * @param {string} name
 * @returns {unknown}
 */
function fieldOf(owner, name) {
  const spelling = spellingIn(owner, name);
  if (spelling === undefined) return ABSENT;
  const found = owner[spelling];
  return typeof found === "function" ? Reflect.apply(found, owner, []) : found;
}

/**
 * @param {Function} kind
 * @param {string[]} fields
 * @param {any[]} cells For each node, its value, and then the number of the node that each link leads to.
 */
function buildNodes(kind, fields, cells) {
  const width = fields.length;
  /** @type {any[]} */
  const nodes = new Array(cells.length / width).fill(null);
  const linksOf = (/** @type {number} */ row) =>
    cells.slice(row * width + 1, (row + 1) * width).map((to) => (to === null ? null : nodes[to]));
  // Children first, as a node may be unable to change.
  for (let row = nodes.length - 1; row >= 0; row--) {
    const values = [cells[row * width], ...linksOf(row)];
    // An arrow function that makes a literal cannot take `new`.
    nodes[row] = kind.prototype ? Reflect.construct(kind, values) : Reflect.apply(kind, undefined, values);
  }
  findMember(nodes[0], fields[0]);
  nodes.forEach((node, row) => {
    // A class may have fields, with or without defaults, and no constructor.
    const [held, value] = [fieldOf(node, fields[0]), cells[row * width]];
    if (held === undefined || (kind.length === 0 && held !== value)) Reflect.set(node, spellingFor(node, fields[0]), value);
    linksOf(row).forEach((linked, at) => {
      const name = fields[at + 1];
      if (fieldOf(node, name) !== linked) Reflect.set(node, spellingFor(node, name), linked);
    });
  });
  return nodes[0];
}

/**
 * @param {object} owner
 * @param {string} name
 */
function spellingFor(owner, name) {
  findMember(owner, name);
  return spellingIn(owner, name) ?? name;
}

/**
 * Python's `owner.name = value`, for a field that there is.
 * @param {any} owner
 * @param {string} name
 * @param {unknown} value
 */
function setField(owner, name, value) {
  owner[spellingFor(owner, name)] = value;
}

module.exports = { ABSENT, buildNodes, classesOf, fieldOf, setField };
