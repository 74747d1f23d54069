// The finishing touches to a statement.

import { highlightedLines } from "./code/highlight.js";
import { modeNamed } from "./code/modes.js";

/** @param {HTMLElement} brief */
export function finishStatement(brief) {
  for (const code of brief.querySelectorAll('pre > code[class^="language-"]')) {
    const mode = modeNamed(code.className.replace("language-", ""));
    if (mode) code.replaceChildren(...highlightedLines((code.textContent ?? "").trimEnd(), mode));
  }
  // The layout of formulas, which the page's policy does not let the server send as `style`.
  for (const part of brief.querySelectorAll("math [data-style]")) {
    /** @type {MathMLElement} */ (part).style.cssText = part.getAttribute("data-style") ?? "";
  }
}
