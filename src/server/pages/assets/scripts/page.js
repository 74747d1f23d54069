// What the server tells a page that has an editor in it.

import { byId } from "./dom.js";

/** @type {{nonce: string, account: {id: number, login: string}} & Record<string, any>} */
export const page = JSON.parse(byId("page-data").textContent ?? "");

/** A word that no other tab or request has. `randomUUID` is not there on a site without HTTPS. */
export function uniqueWord() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}
