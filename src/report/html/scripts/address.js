// What the page shows is kept in its address, after the `#`, so that links, Back and Forward all work.

/** Each part is empty unless it has been chosen. */
const BLANK_ADDRESS = {
  /** A problem's id. */
  problem: "",
  /** One of `FILTERS`. */
  show: "",
  order: "",
  search: "",
  /** The key of a `Subset`. */
  only: "",
  /** The name of the student who is open. */
  student: "",
  /** The key of the place that they are open at. */
  rule: "",
};

/** @typedef {typeof BLANK_ADDRESS} Address */

/** @returns {Address} */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const parts = Object.keys(BLANK_ADDRESS).map((name) => [name, given.get(name) ?? ""]);
  return Object.fromEntries(parts);
}

/** @param {Partial<Address>} changes */
function addressWith(changes) {
  const parts = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(parts)}`;
}

/**
 * Takes a step that Back undoes.
 * @param {Partial<Address>} changes
 */
function go(changes) {
  history.pushState({ opensStudent: !!changes.student }, "", addressWith(changes));
  dispatchEvent(new Event("addresschange"));
}

/**
 * Changes the step that the page is at.
 * @param {Partial<Address>} changes
 */
function amend(changes) {
  history.replaceState(history.state, "", addressWith(changes));
  dispatchEvent(new Event("addresschange"));
}

function closeStudent() {
  // Going back from a link that opened on the student would leave the report.
  if (history.state?.opensStudent) history.back();
  else amend({ student: "", rule: "" });
}

/**
 * Calls `draw` now, and whenever the address changes.
 * @param {(address: Address) => void} draw
 */
function followAddress(draw) {
  for (const event of ["addresschange", "popstate"]) addEventListener(event, () => draw(readAddress()));
  draw(readAddress());
}
