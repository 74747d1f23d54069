// Shows a result as it comes, and ties its errors to the code.

import { byId, element, notice, parse } from "./dom.js";
import { api, delayInWords, messageOf, persist, request } from "./server.js";
import { pathsOf } from "./work.js";

/** @typedef {import("./work.js").Work} Work */

const WAIT_SECONDS = 25;

export class ResultPanel {
  #holder = byId("result");
  #files;
  /** Stands for what is being followed. An answer about anything earlier is dropped. */
  #turn = {};

  /** @param {import("./code/files.js").Files} files */
  constructor(files) {
    this.#files = files;
    this.#holder.addEventListener("click", ({ target }) => {
      const frame = target instanceof Element && target.closest(".frame");
      if (frame instanceof HTMLElement) files.goTo(this.#placeOf(frame));
    });
  }

  /**
   * In place of any result.
   * @param {HTMLElement} content
   */
  say(content) {
    this.#turn = {};
    this.#files.mark([], this.#files.work);
    this.#show(content, content.textContent);
  }

  /**
   * Ends when the result is whole, or something else has taken its place.
   * @param {number | string} id
   * @param {Work} [judged] Its files, if they are at hand.
   */
  async follow(id, judged) {
    const turn = (this.#turn = {});
    /** @param {import("./server.js").RequestError} error */
    const onDelay = (error) => {
      if (turn !== this.#turn) return;
      const delay = notice("warning", "Your work was received. ", ...delayInWords(error));
      if (delay.textContent !== this.#holder.textContent) this.#show(delay, delay.textContent);
      seen = "";
    };
    let seen = "";
    try {
      while (seen !== "done") {
        const html = await persist(() => request(this.#addressOf(id, seen)), onDelay);
        if (turn !== this.#turn) return;
        const result = /** @type {HTMLElement} */ (parse(html).body.firstElementChild);
        if (result.dataset.mark !== seen) this.#show(result, result.querySelector("h2")?.textContent);
        seen = result.dataset.mark ?? "done";
      }
      const work = judged ?? (await api(`/submissions/${id}/files`));
      if (turn === this.#turn) this.markErrors(work);
    } catch (error) {
      if (turn === this.#turn) this.say(notice("bad", `The result cannot be shown. ${messageOf(error)}`));
    }
  }

  /** Whether what the server put in the page is all that there is, and is laid out to fit. */
  get isFinal() {
    const { mark, columns } = this.#shown;
    return mark === "done" && Number(columns) <= this.#columns();
  }

  /** @param {Work} judged */
  markErrors(judged) {
    const errors = [...this.#holder.querySelectorAll("span.error-place")].filter((its) => its instanceof HTMLElement);
    const marks = errors.map((error) => ({ ...this.#placeOf(error), message: error.textContent ?? "" }));
    this.#files.mark(marks, judged);
  }

  get #shown() {
    return /** @type {HTMLElement | null} */ (this.#holder.querySelector(".result"))?.dataset ?? {};
  }

  /**
   * @param {HTMLElement} content
   * @param {string | null | undefined} news For a screen reader.
   */
  #show(content, news) {
    this.#holder.replaceChildren(content);
    const spoken = byId("result-news");
    if (spoken.textContent !== news) spoken.textContent = news ?? "";
  }

  /**
   * @param {number | string} id
   * @param {string} seen
   */
  #addressOf(id, seen) {
    return `/submissions/${id}/result?wait=${WAIT_SECONDS}&seen=${seen}&columns=${this.#columns()}`;
  }

  /** How many characters fit on a line of an explanation. */
  #columns() {
    const ruler = element("span", {}, "0".repeat(10));
    const line = element("div", {}, ruler);
    const sample = element("div", { className: "explanation" }, line);
    this.#holder.append(sample);
    const columns = Math.floor((10 * line.clientWidth) / ruler.getBoundingClientRect().width);
    sample.remove();
    // A rule's explanation is set in a little, and a scrollbar may yet appear.
    return Math.max(columns - 3, 0) || 80;
  }

  /**
   * The judge names a file from the folder that the code ran in: the entry file's, or one above it.
   * @param {HTMLElement} frame
   */
  #placeOf({ dataset: { file = "", cell, line } }) {
    const known = pathsOf(this.#files.work);
    const folders = (this.#shown.entry ?? "").split("/").slice(0, -1);
    const candidates = folders.map((_, up) => joined(folders.slice(0, folders.length - up), file));
    const path = candidates.find((candidate) => known.includes(candidate)) ?? file;
    return { path, cell: cell === undefined ? undefined : Number(cell), line: Number(line) };
  }
}

/**
 * @param {string[]} folders
 * @param {string} path It may begin by going up.
 */
function joined(folders, path) {
  const names = [...folders];
  for (const name of path.split("/")) {
    if (name === "..") names.pop();
    else names.push(name);
  }
  return names.join("/");
}
