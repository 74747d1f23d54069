// Requests, and the ways in which they fail.

import { element, parse } from "./dom.js";
import { page } from "./page.js";

const PATIENCE_MS = 130_000;
const LONGEST_PAUSE_MS = 5000;
/** From a proxy or a server that is restarting. */
const PASSING_STATUSES = [408, 502, 503, 504];

export class RequestError extends Error {
  /**
   * @param {number} status 0 if no answer came.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
    this.isSignedOut = status === 401;
    /** The request may or may not have been carried out, and is worth making again. */
    this.isUnanswered = status === 0 || PASSING_STATUSES.includes(status);
  }
}

/**
 * Gives the answer's text, or throws a `RequestError`.
 * @param {string} address
 * @param {RequestInit & {headers?: Record<string, string>}} [options]
 */
export async function request(address, options = {}) {
  const headers = { ...options.headers, "Grade-Account": String(page.account.id) };
  let response, text;
  try {
    response = await fetch(address, {
      ...options,
      headers,
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    text = await response.text();
  } catch {
    throw new RequestError(0, "The server cannot be reached.");
  }
  if (response.ok) return text;
  if (response.type === "opaqueredirect") throw new RequestError(401, "Sign in first.");
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const message = isJson ? JSON.parse(text).message : parse(text).querySelector("main p")?.textContent;
  throw new RequestError(response.status, message ?? `The server answered with status ${response.status}.`);
}

/**
 * @param {string} path Under `/api/v1`.
 * @param {Parameters<typeof request>[1]} [options]
 * @returns {Promise<any>}
 */
export async function api(path, options) {
  return JSON.parse(await request(`/api/v1${path}`, options));
}

/**
 * Makes `attempt` until it is answered, waiting out a lost connection or a sign-in that has ended.
 * @template T
 * @param {() => Promise<T>} attempt It must be safe to repeat.
 * @param {(error: RequestError) => void} onDelay
 * @returns {Promise<T>}
 */
export async function persist(attempt, onDelay) {
  for (let pause = 500; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof RequestError) || !(error.isUnanswered || error.isSignedOut)) throw error;
      onDelay(error);
      await rest(pause);
    }
  }
}

/**
 * Ends early when the network, or the person, comes back.
 * @param {number} ms
 */
async function rest(ms) {
  const ended = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, ms);
    for (const event of ["online", "focus"]) addEventListener(event, resolve, { signal: ended.signal });
  });
  ended.abort();
}

/**
 * Why `persist` is waiting, and what to do about it.
 * @param {RequestError} error
 */
export function delayInWords(error) {
  if (!error.isSignedOut) return ["The server cannot be reached. Trying again."];
  const href = `/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`;
  return [
    "You are signed out. ",
    element("a", { href, target: "_blank" }, `Sign in as ${page.account.login}`),
    " to go on.",
  ];
}

/** @param {unknown} error */
export function messageOf(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1);
}
