// A list that follows its filter as that is filled in. The filter is kept in the address.

import { byId, parse } from "./dom.js";
import { localiseTimes } from "./times.js";

const form = byId("filter", HTMLFormElement);
let latest = new AbortController();
let wasTyping = false;

/** @param {boolean} isTyping */
async function refresh(isTyping) {
  const address = new URL(form.action);
  for (const [name, value] of new FormData(form)) if (value) address.searchParams.set(name, String(value));
  if (address.href === location.href) return;
  latest.abort();
  const { signal } = (latest = new AbortController());
  try {
    const response = await fetch(address, { signal });
    const fresh = parse(await response.text());
    const list = fresh.getElementById("list");
    if (!list) return location.assign(address);
    byId("list").replaceWith(list);
    byId("count").textContent = fresh.getElementById("count")?.textContent ?? "";
  } catch {
    if (!signal.aborted) location.assign(address);
    return;
  }
  // Back undoes a whole search, not one letter of it.
  if (isTyping && wasTyping) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  wasTyping = isTyping;
  localiseTimes();
}

form.addEventListener("input", (event) => refresh(event.target instanceof HTMLInputElement));
form.addEventListener("submit", (event) => event.preventDefault());
// The fields must show what the address says, not what the browser remembers.
form.autocomplete = "off";
addEventListener("popstate", () => location.hash || location.reload());
localiseTimes();
