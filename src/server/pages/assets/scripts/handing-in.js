// Run and Submit.

import { agrees } from "./dialogs.js";
import { byId, element, notice, parse } from "./dom.js";
import { uniqueWord } from "./page.js";
import { api, delayInWords, messageOf, persist, request } from "./server.js";
import { localiseTimes } from "./times.js";
import { isSame } from "./work.js";
import { addressWith } from "./workspace.js";

export class HandingIn {
  #workspace;
  #panel;
  #isSending = false;
  /** What is being judged. @type {{to: string, work: import("./work.js").Work} | undefined} */
  #awaited;

  /**
   * @param {import("./workspace.js").Workspace} workspace
   * @param {import("./result.js").ResultPanel} panel
   */
  constructor(workspace, panel) {
    this.#workspace = workspace;
    this.#panel = panel;
  }

  /** @param {"runs" | "submissions"} to */
  async handIn(to) {
    const { draft } = this.#workspace;
    const { work } = draft;
    // A second click must not spend a second attempt.
    if (this.#isSending || (this.#awaited?.to === to && isSame(this.#awaited.work, work))) return;
    draft.save();
    if (to === "submissions" && !(await this.#isStillWanted())) return;
    const awaited = (this.#awaited = { to, work });
    this.#workspace.hush();
    const id = await this.#send(to, work);
    if (id !== undefined) {
      history.replaceState(null, "", addressWith({ language: draft.language, result: String(id) }));
      await this.#panel.follow(id, work);
      if (to === "submissions") refreshProgress();
    }
    if (this.#awaited !== awaited) return;
    this.#awaited = undefined;
    // On a narrow screen, the result begins below the buttons.
    if (document.activeElement?.closest(".actions")) byId("outcome").scrollIntoView({ block: "nearest" });
  }

  /** Asks first, if it would be late or the last attempt. The server's clock is the one that counts. */
  async #isStillWanted() {
    this.#setSending(true);
    try {
      const standing = await persist(
        () => api(`/problems/${encodeURIComponent(this.#workspace.problem)}/standing`),
        (error) => this.#sayDelayed(error),
      );
      return !standing.warning || (await agrees("Submit now?", standing.warning, "Submit"));
    } catch {
      // Sending it will meet the same refusal, and tell of it.
      return true;
    } finally {
      this.#setSending(false);
    }
  }

  /** @param {import("./server.js").RequestError} error */
  #sayDelayed(error) {
    this.#panel.say(notice("warning", "Not confirmed yet, so keep this tab open. ", ...delayInWords(error)));
  }

  /**
   * Gives its id, unless it was refused. With the key, sending it again cannot hand it in twice.
   * @param {string} to
   * @param {import("./work.js").Work} work
   * @returns {Promise<number | undefined>}
   */
  async #send(to, work) {
    const body = JSON.stringify({ problem: this.#workspace.problem, ...work });
    const options = { method: "POST", body, headers: { "Idempotency-Key": uniqueWord() } };
    const warn = (/** @type {Event} */ event) => event.preventDefault();
    this.#setSending(true);
    addEventListener("beforeunload", warn);
    this.#panel.say(element("h2", { className: "busy" }, "Sending"));
    try {
      const receipt = await persist(
        () => api(`/${to}`, options),
        (error) => this.#sayDelayed(error),
      );
      return receipt.id;
    } catch (error) {
      const outcome = element("strong", {}, to === "runs" ? "Nothing was run. " : "Nothing was submitted. ");
      this.#panel.say(notice("bad", outcome, messageOf(error)));
      return undefined;
    } finally {
      removeEventListener("beforeunload", warn);
      this.#setSending(false);
    }
  }

  /** @param {boolean} isSending */
  #setSending(isSending) {
    this.#isSending = isSending;
    for (const id of ["run", "submit"]) byId(id).ariaDisabled = String(isSending);
  }
}

/** If this fails, the next visit puts it right. */
async function refreshProgress() {
  const page = parse(await request(location.pathname).catch(() => ""));
  for (const id of ["progress", "standing"]) byId(id).replaceWith(page.getElementById(id) ?? byId(id));
  localiseTimes();
}
