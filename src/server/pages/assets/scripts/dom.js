// Finding and making elements. Text is only ever added as text.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {"good" | "bad" | "warning" | ""} tone
 * @param {(Node | string)[]} children
 */
export function notice(tone, ...children) {
  return element("div", { className: `notice ${tone}` }, ...children);
}

/** @param {string} html From our own server. */
export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}
