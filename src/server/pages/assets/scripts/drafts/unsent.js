// Edits that the server does not have yet, kept in the browser. Each tab has its own entry, so none overwrites another's.

import { page, uniqueWord } from "../page.js";

/**
 * @typedef {object} Edits
 * @property {import("../work.js").Work} work
 * @property {number} revision The one that was edited.
 * @property {import("../work.js").Work} [sent] What was on its way, and may have arrived.
 * @property {number} time
 */

const TAB = uniqueWord();

export class Unsent {
  #prefix;

  /**
   * @param {string} problem
   * @param {string} language
   */
  constructor(problem, language) {
    this.#prefix = `grade-unsent ${JSON.stringify([page.account.id, page.account.login, problem, language])} `;
  }

  /**
   * Whether the browser took it. Its storage may be full, or turned off.
   * @param {Edits} edits
   */
  keep(edits) {
    try {
      localStorage.setItem(this.#prefix + TAB, JSON.stringify(edits));
      return true;
    } catch {
      return false;
    }
  }

  forget() {
    try {
      localStorage.removeItem(this.#prefix + TAB);
    } catch {
      // Then nothing was kept.
    }
  }

  /**
   * Takes over the newest that any tab left. Older ones wait for the next visit.
   * @returns {Edits | undefined}
   */
  inherit() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      const entries = keys.map((key) => ({ key, edits: JSON.parse(localStorage[key]) }));
      const [newest] = entries.sort((a, b) => b.edits.time - a.edits.time);
      if (!newest) return undefined;
      localStorage.removeItem(newest.key);
      this.keep(newest.edits);
      return newest.edits;
    } catch {
      return undefined;
    }
  }
}
