// The embedded data, as `data.rs` writes it, and the view of it that the page draws.

/**
 * Problems, rules, students and explanations are referred to by their positions.
 * @typedef {"passed" | "failed" | "missing" | "ungraded"} Status
 * @typedef {{name: string, points: number, hidden: boolean}} Rule
 * @typedef {{id: string, title: string, rules: Rule[]}} Problem
 * @typedef {{path: string, text: string}} Source
 * @typedef {{name: string, id?: string, email?: string, late?: boolean, dropped?: boolean, trouble?: string, results: Work[]}} Student
 * @typedef {{problem: number, rule: number | null, headline: string, students: number[], other_rules: number[]}} Group
 * @typedef {{problem: number, rule: number, passed: number, failed: number[]}} Rate
 * @typedef {{graded: number, mean: string, median: string, lowest: number, highest: number}} Scores
 * @typedef {{status: Status, score: number | null, concern?: string}} Standing
 * @typedef {{max_score: number, scores: Scores | null, standings: Standing[]}} Summary
 */

/**
 * One student's result on one problem.
 * @typedef {object} Work
 * @property {Status} status
 * @property {number | null} score
 * @property {number} [fault]
 * @property {boolean} not_loaded
 * @property {string[]} notes
 * @property {Source[]} sources
 * @property {Cell[]} rules
 */

/**
 * One student's result on one rule.
 * @typedef {object} Cell
 * @property {string} verdict
 * @property {number | null} score
 * @property {boolean} [failed]
 * @property {number} [explanation]
 * @property {[string, number]} [at]
 * @property {string} [step]
 * @property {string} [comment]
 * @property {string} [overridden]
 */

/**
 * @typedef {object} Data
 * @property {Problem[]} problems
 * @property {Student[]} students
 * @property {Summary} overall
 * @property {Summary[]} by_problem
 * @property {Rate[]} rates The most failed first.
 * @property {Group[]} groups The largest first.
 * @property {string[]} explanations
 */

/**
 * A rule of a problem. A problem whose file could not be read has no rule at any position.
 * @typedef {{problem: number, rule: number}} Place
 */

/**
 * A student's standing, and their work on the problems in view.
 * @typedef {Standing & {student: Student, works: Work[]}} Row
 */

/**
 * One problem, or all of them.
 * @typedef {object} View
 * @property {number[]} problems
 * @property {Place[]} places
 * @property {number} maxScore
 * @property {Scores | null} scores
 * @property {Row[]} rows In the order of `DATA.students`.
 */

/** @type {Data} */
const DATA = JSON.parse(byId("data").textContent ?? "");

/**
 * @param {string} id A problem's. With any other, the view is of them all.
 * @returns {View}
 */
function viewOf(id) {
  const only = DATA.problems.findIndex((problem) => problem.id === id);
  const problems = only < 0 ? [...DATA.problems.keys()] : [only];
  const summary = only < 0 ? DATA.overall : DATA.by_problem[only];
  const rows = DATA.students.map((student, at) => ({
    ...summary.standings[at],
    student,
    works: problems.map((problem) => student.results[problem]),
  }));
  return { problems, places: problems.flatMap(placesOf), maxScore: summary.max_score, scores: summary.scores, rows };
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
  return student.results[place.problem]?.rules[place.rule] ?? { verdict: "ungraded", score: null };
}

/**
 * @param {Place} one
 * @param {Place | undefined} other
 */
function isSamePlace(one, other) {
  return one.problem === other?.problem && one.rule === other.rule;
}

/**
 * A place as an address gives it: by name, so that a link outlasts a regrade.
 * @param {Place} place
 */
function keyOf(place) {
  return `${DATA.problems[place.problem].id}/${ruleAt(place)?.name ?? ""}`;
}

/** @param {Row} row */
function countMissing(row) {
  return row.works.filter((work) => work.status === "missing").length;
}

/** @param {Row} row */
function isUnmarked(row) {
  return row.works.some((work) => work.rules.some((cell) => cell.verdict === "unmarked"));
}

/** @param {Row} row */
function isOverridden(row) {
  return row.works.some((work) => work.rules.some((cell) => cell.overridden));
}
