// Builds elements. All text reaches the page through here, as text nodes, with whatever is invisible spelt out.

/** @typedef {Node | string | false | null | undefined} Child */

// Characters that show as nothing, pass for a plain space, or reorder their neighbours.
const INVISIBLE = /((?:(?! )[\p{Cc}\p{Cf}\p{Z}\u115f\u1160\u3164\uffa0])+)/u;
// In Persian, Indic scripts and emoji, these are part of how a name is spelt.
const JOINERS = /(\u200c|\u200d)/;

/**
 * The escape that stands for a character in a string literal.
 * @param {string} character
 */
function escapeOf(character) {
  const named = { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[character];
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return named ?? `\\x${hex.padStart(2, "0")}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\u{${hex}}`;
}

/**
 * Plain text and escapes, by turns.
 * @param {string} text
 */
function pieces(text) {
  return text.split(INVISIBLE).map((piece, at) => (at % 2 ? [...piece].map(escapeOf).join("") : piece));
}

/**
 * For a title or a label, which may hold a name.
 * @param {string} text
 */
function visible(text) {
  const parts = text.split(JOINERS).map((part, at) => (at % 2 ? part : pieces(part).join("")));
  return parts.join("");
}

/**
 * A person's name.
 * @param {string} name
 */
function nameOf(name) {
  const parts = name.split(JOINERS).map((part, at) => (at % 2 ? new Text(part) : part));
  return make("bdi", parts);
}

/**
 * Replaces what `parent` holds.
 * @template {Element} T
 * @param {T} parent
 * @param {(Child | Child[])[]} children
 */
function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) {
    if (typeof child === "string") {
      // Marked, so that an escape of ours is not taken for one that the student typed.
      pieces(child).forEach((piece, at) => parent.append(at % 2 ? make("span.escape", piece) : piece));
    } else if (child) {
      parent.append(child);
    }
  }
  return parent;
}

/**
 * @param {string} selector A tag and its classes, as in `span.tag.bad`.
 * @param {(Child | Child[])[]} children
 */
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, ...children);
}

/**
 * @param {string} selector
 * @param {() => void} action
 * @param {(Child | Child[])[]} children
 */
function button(selector, action, ...children) {
  const element = make(selector, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * Says in full what an element shows in brief, both on hover and to a screen reader.
 * @param {HTMLElement} element
 * @param {string} label
 */
function labelled(element, label) {
  element.title = visible(label);
  element.setAttribute("aria-label", element.title);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
function field(id) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
}

/**
 * Not through `disabled`, which would take the focus from someone who has just pressed the button.
 * @param {string} id
 * @param {boolean} isEnabled
 */
function enable(id, isEnabled) {
  byId(id).setAttribute("aria-disabled", String(!isEnabled));
}

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });

/** @param {number} value */
function number(value) {
  return NUMBERS.format(value);
}

/**
 * `1 rule`, `2 rules`.
 * @param {number} amount
 * @param {string} noun
 */
function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/**
 * Never rounded to none or all.
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
  return `${Math.min(Math.max(Math.round((100 * part) / whole), part > 0 ? 1 : 0), part < whole ? 99 : 100)}%`;
}
