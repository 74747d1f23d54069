// The embedded data, as `mod.rs` writes it, and the view of it that the page draws.

/**
 * @typedef {"passed" | "failed" | "missing" | "ungraded"} Status
 * @typedef {{name: string, points: number, hidden: boolean}} Rule
 * @typedef {{id: string, title: string, rules: Rule[]}} Problem
 * @typedef {{verdict: string, explanation?: number, at?: [string, number]}} Cell
 * @typedef {{path: string, text: string}} Source
 * @typedef {{status: Status, score: number | null, notes: string[], sources: Source[], rules: Cell[]}} Work
 * @typedef {{problem: string, rule: string | null, headline: string, results: number[]}} Group
 */

/**
 * @typedef {object} Student
 * @property {string} name
 * @property {string} [id]
 * @property {string} [email]
 * @property {boolean} [late]
 * @property {string} [trouble]
 * @property {Status} status
 * @property {number | null} total
 * @property {Work[]} results
 */

/**
 * A rule of a problem, both by position. A problem whose file could not be read has no rule at any position.
 * @typedef {{problem: number, rule: number}} Place
 */

/**
 * A student's standing on the problems in view.
 * @typedef {object} Row
 * @property {Student} student
 * @property {Status} status
 * @property {number | null} score
 * @property {boolean} didNotLoad
 */

/**
 * One problem, or all of them.
 * @typedef {object} View
 * @property {number[]} problems
 * @property {Place[]} places
 * @property {number} maxScore
 * @property {Row[]} rows In the order of `DATA.students`.
 */

/** @type {{problems: Problem[], max_score: number, students: Student[], groups: Group[], explanations: string[]}} */
const DATA = JSON.parse(byId("data").textContent ?? "");

/** @type {Record<string, {symbol: string, tone: string} | undefined>} */
const MARKS = {
  passed: { symbol: "✓", tone: "good" },
  missing: { symbol: "–", tone: "quiet" },
  "not-run": { symbol: "–", tone: "quiet" },
  ungraded: { symbol: "?", tone: "warning" },
};

/**
 * How a verdict or a status is shown.
 * @param {string} verdict
 */
function markOf(verdict) {
  return { words: verdict.replace("-", " "), ...(MARKS[verdict] ?? { symbol: "✗", tone: "bad" }) };
}

/** @param {string} verdict */
function isFailure(verdict) {
  return !MARKS[verdict];
}

/** @param {number} [only] A problem's position. */
function viewOf(only) {
  const problems = only === undefined ? [...DATA.problems.keys()] : [only];
  const places = problems.flatMap(placesOf);
  const faults = DATA.groups.flatMap((group) => (group.rule === null ? group.results : []));
  const faulty = new Set(faults);
  const rows = DATA.students.map((student, at) => ({
    student,
    status: only === undefined ? student.status : student.results[only].status,
    score: only === undefined ? student.total : student.results[only].score,
    didNotLoad: problems.some(
      (problem) => faulty.has(at * DATA.problems.length + problem) && student.results[problem].status === "failed",
    ),
  }));
  // Rounded, as the grader adds exact decimals and this adds floats.
  const points = Number(sum(places.map((place) => ruleAt(place).points)).toPrecision(14));
  return /** @type {View} */ ({ problems, places, rows, maxScore: only === undefined ? DATA.max_score : points });
}

/**
 * @param {number} problem
 * @returns {Place[]}
 */
function placesOf(problem) {
  return DATA.problems[problem].rules.map((_, rule) => ({ problem, rule }));
}

/** @param {Place} place */
function ruleAt(place) {
  return DATA.problems[place.problem].rules[place.rule];
}

/**
 * @param {Student} student
 * @param {Place} place
 * @returns {Cell}
 */
function cellAt(student, place) {
  return student.results[place.problem]?.rules[place.rule] ?? { verdict: "ungraded" };
}

/** @param {Row} row */
function needsAttention(row) {
  return row.status === "ungraded" || row.status === "missing" || row.didNotLoad || !!row.student.trouble;
}

/**
 * A score that was earned, unlike the zero of someone who handed nothing in.
 * @param {Row} row
 */
function earnedScore(row) {
  return row.status === "missing" ? null : row.score;
}

/** @param {number[]} values */
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
