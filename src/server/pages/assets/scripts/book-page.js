// The gradebook, and the pages around it.

import { localiseTimes } from "./times.js";

localiseTimes();
const all = document.getElementById("tick-all");
if (all instanceof HTMLInputElement) {
  all.hidden = false;
  all.addEventListener("change", () => {
    for (const box of document.querySelectorAll("input")) if (box.name === "login") box.checked = all.checked;
  });
}
