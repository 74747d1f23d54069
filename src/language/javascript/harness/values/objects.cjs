// Instances of the classes to which the interface gives fields: reading them, and making lists and trees of them.
"use strict";

const { findMember, spellingIn } = require("../names.cjs");

/**
 * As the grader's `language/protocol.rs` describes it.
 * @typedef {{name: string, fields: string[], is_forward: boolean[]}} Class
 */

/** In place of a field that an object lacks. */
const ABSENT = Symbol("absent");

/**
 * The nearest of `classes` that `value` is an instance of.
 * @param {unknown} value
 * @param {Class[]} classes
 */
function classOf(value, classes) {
  if (typeof value !== "object" || value === null) return undefined;
  for (let prototype = Object.getPrototypeOf(value); prototype; prototype = Object.getPrototypeOf(prototype)) {
    const name = prototype.constructor?.name;
    const found = classes.find((each) => each.name === name);
    if (found) return found;
  }
  return undefined;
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
    nodes[row] = Reflect.construct(kind, [cells[row * width], ...linksOf(row)]);
  }
  findMember(nodes[0], fields[0]);
  nodes.forEach((node, row) => {
    // A class may have fields and no constructor.
    if (fieldOf(node, fields[0]) === undefined) Reflect.set(node, spellingFor(node, fields[0]), cells[row * width]);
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

module.exports = { ABSENT, buildNodes, classOf, fieldOf, setField };
