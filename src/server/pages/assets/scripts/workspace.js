// The drafts of one problem, one of which is in the editor.

import { Files } from "./code/files.js";
import { modeNamed } from "./code/modes.js";
import { byId, element, notice } from "./dom.js";
import { Draft } from "./drafts/draft.js";
import { showStatus } from "./drafts/status.js";

/**
 * @typedef {object} Problem
 * @property {string} problem Its id.
 * @property {string[]} languages
 * @property {Record<string, import("./work.js").Work>} starters
 * @property {import("./drafts/draft.js").SavedDraft[]} drafts The last saved comes first.
 */

export class Workspace {
  /** @type {Files} */
  files = new Files((work) => this.draft.edit(work));
  #chooser = byId("language", HTMLSelectElement);

  /** @param {Problem} problem */
  constructor({ problem, languages, starters, drafts }) {
    this.problem = problem;
    this.drafts = languages.map((name) => {
      const saved = drafts.find((its) => its.language === name);
      return new Draft(problem, name, starters[name], saved);
    });
    const [inherited] = this.drafts
      .filter((its) => its.inheritedTime)
      .sort((a, b) => b.inheritedTime - a.inheritedTime);
    /** The one that is in the editor. */
    this.draft = this.#addressed() ?? inherited ?? this.draftIn(drafts[0]?.language) ?? this.drafts[0];
    this.#chooser.append(...languages.map((value) => element("option", { value }, modeNamed(value)?.label ?? value)));
    this.#show(this.draft);
    this.#listen();
  }

  /** @param {string | null | undefined} language */
  draftIn(language) {
    return this.drafts.find((draft) => draft.language === language);
  }

  /** @param {Draft} draft */
  turnTo(draft) {
    if (draft === this.draft) return;
    // So that Back comes to the language that is being left, whichever has been saved last by then.
    history.replaceState(null, "", addressWith({ language: this.draft.language }));
    history.pushState(null, "", addressWith({ language: draft.language }));
    this.#show(draft);
  }

  /**
   * Above the editor, until it is dismissed.
   * @param {Parameters<typeof notice>[0]} tone
   * @param {string[]} paragraphs
   */
  tell(tone, ...paragraphs) {
    const onclick = () => {
      this.hush();
      this.files.focus();
    };
    const dismiss = element("button", { className: "plain small dismiss", ariaLabel: "Dismiss", onclick }, "✕");
    byId("message").replaceChildren(notice(tone, ...paragraphs.map((words) => element("p", {}, words)), dismiss));
  }

  hush() {
    byId("message").replaceChildren();
  }

  #addressed() {
    return this.draftIn(new URLSearchParams(location.search).get("language"));
  }

  /** @param {Draft} draft */
  #show(draft) {
    this.draft = draft;
    this.#chooser.value = draft.language;
    this.files.show(draft.work);
    showStatus(draft, this.drafts);
    // On a reload, the last page's final save can arrive after the server has written this page.
    draft.catchUp();
  }

  #listen() {
    for (const draft of this.drafts) {
      draft.addEventListener("state", () => showStatus(this.draft, this.drafts));
      draft.addEventListener("replaced", () => draft === this.draft && this.files.show(draft.work));
    }
    const saveAll = () => this.drafts.forEach((draft) => draft.save());
    this.#chooser.addEventListener("change", () => this.turnTo(this.drafts[this.#chooser.selectedIndex]));
    addEventListener("popstate", () => this.#show(this.#addressed() ?? this.draft));
    addEventListener("pagehide", saveAll);
    document.addEventListener("visibilitychange", () => (document.hidden ? saveAll() : this.draft.catchUp()));
    addEventListener("beforeunload", (event) => {
      saveAll();
      if (this.drafts.some((draft) => !draft.isKept)) event.preventDefault();
    });
  }
}

/** @param {Record<string, string | undefined>} changes To this page's query. */
export function addressWith(changes) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  return address;
}
