// Says whether the drafts are safe.

import { modeNamed } from "../code/modes.js";
import { byId, element, notice } from "../dom.js";
import { delayInWords, messageOf } from "../server.js";
import { chooseVersion } from "./conflict.js";

/** @typedef {import("./draft.js").Draft} Draft */

/**
 * @param {Draft} open
 * @param {Draft[]} all
 */
export function showStatus(open, all) {
  byId("draft-state").textContent = brief(open);
  const banner = byId("draft-trouble");
  const troubles = all.flatMap((draft) => trouble(draft, draft === open) ?? []);
  // Putting the same words back would have them read out again, and take the focus from their link.
  if (troubles.map((its) => its.textContent).join("") !== banner.textContent) banner.replaceChildren(...troubles);
}

/** @param {Draft} draft */
function brief({ state, revision }) {
  if (state.name === "settled") return revision > 0 ? "Draft saved" : "";
  return state.name === "saving" ? "Saving…" : "Not saved";
}

/**
 * @param {Draft} draft
 * @param {boolean} isOpen
 */
function trouble(draft, isOpen) {
  const { state, language } = draft;
  const which = isOpen ? "This draft" : `Your ${modeNamed(language)?.label ?? language} draft`;
  const safety = draft.isKept ? "is kept in this browser only" : "is in this tab only, so do not close it";
  switch (state.name) {
    case "delayed":
      return notice("warning", `${which} ${safety}. `, ...delayInWords(state.error));
    case "refused":
      return notice("bad", `${which} ${safety}, as the server did not take it. ${messageOf(state.error)}`);
    case "overtaken": {
      const onclick = () => draft.state.name === "overtaken" && chooseVersion(draft, draft.state.by);
      const words = `${which} was also changed in another tab, or on another computer. Until you choose, it ${safety}. `;
      return notice("warning", words, element("button", { className: "small", onclick }, "Compare and choose"));
    }
    default:
      return undefined;
  }
}
