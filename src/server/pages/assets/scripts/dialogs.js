// Questions that must be answered before going on.

import { element } from "./dom.js";

/** @typedef {{value: string, label: string, className?: string}} Choice */

/**
 * Gives the value of the choice that was made, or "" for none.
 * @param {string} title
 * @param {(Node | string)[]} content
 * @param {Choice[]} choices
 * @returns {Promise<string>}
 */
export function ask(title, content, choices) {
  const cancel = element("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = choices.map(({ label, ...properties }) => element("button", properties, label));
  const row = element("div", { className: "row choices" }, cancel, ...buttons);
  const form = element("form", { method: "dialog", className: "stack" }, element("h2", {}, title), ...content, row);
  const dialog = element("dialog", { ariaLabel: title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/**
 * Asks before something is lost.
 * @param {string} title
 * @param {string} loss
 * @param {string} label
 */
export async function agrees(title, loss, label) {
  return (await ask(title, [element("p", {}, loss)], [{ value: "yes", label, className: "danger" }])) === "yes";
}

/**
 * Gives "" for none.
 * @param {string} title Also on its button.
 * @param {string} value
 * @param {(name: string) => string} faultOf
 */
export async function askForName(title, value, faultOf) {
  const field = element("input", { value, required: true, maxLength: 200, spellcheck: false, autocapitalize: "off" });
  field.addEventListener("input", () => field.setCustomValidity(faultOf(field.value.trim())));
  const choices = [{ value: "yes", label: title, className: "primary" }];
  return (await ask(title, [element("label", {}, "File name", field)], choices)) ? field.value.trim() : "";
}
