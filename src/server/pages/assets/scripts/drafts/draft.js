// One language's draft, kept in step with the server. It never overwrites a revision that it has not seen.

import { RequestError, api, persist } from "../server.js";
import { isSame, workIn } from "../work.js";
import { Unsent } from "./unsent.js";

/** @typedef {import("../work.js").Work} Work */
/** @typedef {Work & {language: string, revision: number}} SavedDraft */
/**
 * @typedef {{name: "settled" | "saving"}
 *   | {name: "delayed", error: RequestError}
 *   | {name: "refused", error: unknown}
 *   | {name: "overtaken", by: SavedDraft}} State
 */

const SAVE_AFTER_MS = 500;
const AFTER_REFUSAL_MS = 60_000;
/** A browser finishes a request that is no longer than 64 KB even after its page has gone. */
const KEEPALIVE_CHARACTERS = 20_000;

/** It sends "state" when that changes, and "replaced" when its work changes other than by `edit`. */
export class Draft extends EventTarget {
  /** @type {State} */
  state = { name: "settled" };
  /** Whether the browser holds whatever the server does not. */
  isKept = true;
  /** When it was last edited, if that was left unsent on an earlier visit. */
  inheritedTime = 0;
  #address;
  #unsent;
  /** What the server has at `revision`. @type {Work | undefined} */
  #saved;
  /** @type {Work | undefined} */
  #sent;
  #timer = 0;

  /**
   * @param {string} problem
   * @param {string} language
   * @param {Work} starter
   * @param {SavedDraft | undefined} saved
   */
  constructor(problem, language, starter, saved) {
    super();
    this.language = language;
    this.starter = starter;
    this.revision = saved?.revision ?? 0;
    this.work = this.#saved = saved ? workIn(saved) : starter;
    this.#address = `/problems/${encodeURIComponent(problem)}/drafts`;
    this.#unsent = new Unsent(problem, language);

    const left = this.#unsent.inherit();
    if (!left) return;
    const hasArrived = left.sent && isSame(left.sent, this.work);
    if (!hasArrived && left.revision !== this.revision) [this.revision, this.#saved] = [left.revision, undefined];
    [this.work, this.inheritedTime] = [left.work, left.time];
    this.save();
  }

  get hasUnsentEdits() {
    return !this.#saved || this.#sent !== undefined || !isSame(this.work, this.#saved);
  }

  /** @param {Work} work */
  edit(work) {
    this.work = work;
    if (this.state.name === "settled") this.#become({ name: "saving" });
    this.#timer ||= setTimeout(() => this.save(), SAVE_AFTER_MS);
  }

  /** @param {Work} work */
  replace(work) {
    this.edit(work);
    this.dispatchEvent(new Event("replaced"));
  }

  /** Keeps the edits in the browser at once, and sends them as soon as it may. */
  async save() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.hasUnsentEdits) return this.#settle();
    const mustWait = this.#sent !== undefined || this.state.name === "overtaken";
    if (!mustWait) this.#sent = this.work;
    this.isKept = this.#unsent.keep({ work: this.work, revision: this.revision, sent: this.#sent, time: Date.now() });
    if (mustWait) return this.#become(this.state);
    if (this.state.name === "settled") this.#become({ name: "saving" });
    const state = await this.#send(this.work).catch((error) => /** @type {State} */ ({ name: "refused", error }));
    this.#sent = undefined;
    this.#become(state);
    if (state.name === "saving" && !this.#timer) this.save();
    // Room may be made on the server's disk, or its problem be put back.
    if (state.name === "refused") setTimeout(() => this.state === state && this.save(), AFTER_REFUSAL_MS);
  }

  /** Takes in what has been saved from elsewhere, if there are no edits here that it would cost. */
  async catchUp() {
    const { revision } = this;
    const latest = await this.#latest().catch(() => undefined);
    if (latest && latest.revision > revision && this.revision === revision && !this.hasUnsentEdits) {
      this.resolve(latest, workIn(latest));
    }
  }

  /**
   * @param {SavedDraft} seen
   * @param {Work} chosen
   */
  resolve(seen, chosen) {
    [this.revision, this.#saved, this.work] = [seen.revision, workIn(seen), chosen];
    this.state = { name: "settled" };
    this.dispatchEvent(new Event("replaced"));
    this.save();
  }

  /**
   * The same request is repeated until it is answered, since the server takes a repeat for no conflict.
   * @param {Work} work
   * @returns {Promise<State>}
   */
  async #send(work) {
    const body = JSON.stringify({ ...work, revision: this.revision });
    const options = { method: "PUT", body, keepalive: body.length < KEEPALIVE_CHARACTERS };
    /** @param {RequestError} error */
    const onDelay = (error) => this.#become({ name: "delayed", error });
    try {
      const answer = await persist(() => api(`${this.#address}/${this.language}`, options), onDelay);
      [this.revision, this.#saved] = [answer.revision, work];
      return { name: "saving" };
    } catch (error) {
      const isConflict = error instanceof RequestError && error.status === 409;
      const by = isConflict && (await persist(() => this.#latest(), onDelay));
      if (!by) throw error;
      this.#saved = undefined;
      return { name: "overtaken", by };
    }
  }

  async #latest() {
    /** @type {SavedDraft[]} */
    const drafts = await api(this.#address);
    return drafts.find((draft) => draft.language === this.language);
  }

  #settle() {
    this.#unsent.forget();
    this.isKept = true;
    this.#become({ name: "settled" });
  }

  /** @param {State} state */
  #become(state) {
    this.state = state;
    this.dispatchEvent(new Event("state"));
  }
}
