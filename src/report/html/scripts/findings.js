// What there is to read about one student, in the order to read it.

/**
 * @typedef {"ungraded" | "failed" | "missing" | "unmarked" | "overridden" | "other"} Kind
 * @typedef {{place: Place, kind: Kind, isWhole: boolean}} Finding `isWhole` if it stands for the problem's every rule.
 */

/** @type {{title: string, kinds: Kind[]}[]} */
const SECTIONS = [
  { title: "Ungraded", kinds: ["ungraded"] },
  { title: "Failed", kinds: ["failed"] },
  { title: "Missing", kinds: ["missing"] },
  { title: "To be marked", kinds: ["unmarked"] },
  { title: "The other rules", kinds: ["overridden", "other"] },
];

/**
 * @param {View} view
 * @param {Student} student
 */
function findingsOf(view, student) {
  const findings = view.problems.flatMap((problem) => findingsOn(problem, student.results[problem]));
  return SECTIONS.flatMap(({ kinds }) => findings.filter((finding) => kinds.includes(finding.kind)));
}

/**
 * A problem that is missing or did not load is one finding, not one for each rule.
 * @param {number} problem
 * @param {Work} work
 * @returns {Finding[]}
 */
function findingsOn(problem, work) {
  if (!work.rules.length) return [{ place: { problem, rule: 0 }, kind: "ungraded", isWhole: true }];
  /** @type {Finding[]} */
  const findings = [];
  work.rules.forEach((cell, rule) => {
    const isFault = work.status === "missing" || (work.fault !== undefined && cell.explanation === work.fault);
    const isWhole = isFault && !cell.overridden && !cell.comment;
    if (isWhole && findings.some((finding) => finding.isWhole)) return;
    findings.push({ place: { problem, rule }, kind: kindOf(work, cell), isWhole });
  });
  return findings;
}

/**
 * @param {Work} work
 * @param {Cell} cell
 * @returns {Kind}
 */
function kindOf(work, cell) {
  if (cell.verdict === "unmarked") return "unmarked";
  if (cell.score === null) return "ungraded";
  if (cell.failed) return "failed";
  if (cell.overridden) return "overridden";
  return work.status === "missing" ? "missing" : "other";
}

/**
 * Where a student opens: at what they were listed for, or else at their first finding.
 * @param {View} view
 * @param {Student} student
 * @param {Address} address
 * @returns {Place}
 */
function placeToOpen(view, student, address) {
  const findings = findingsOf(view, student);
  /** @param {Finding} finding */
  const isSought = ({ kind, place }) => {
    if (address.show === "unloaded") return student.results[place.problem].not_loaded;
    if (address.show === "overridden") return !!cellAt(student, place).overridden;
    if (address.show === "attention") return kind === "ungraded" || student.results[place.problem].fault !== undefined;
    return kind === address.show;
  };
  const places = [...view.places, ...findings.map((finding) => finding.place)];
  const chosen = places.find((place) => keyOf(place) === address.rule) ?? subsetOf(view, address.only)?.place;
  return chosen ?? (findings.find(isSought) ?? findings[0])?.place ?? { problem: 0, rule: 0 };
}

/**
 * @param {Student} student
 * @param {Finding[]} findings
 * @param {Place} current
 */
function drawFindings(student, findings, current) {
  const parts = [];
  for (const { title, kinds } of SECTIONS) {
    const listed = findings.filter((finding) => kinds.includes(finding.kind));
    if (listed.length) parts.push(make("h3", title));
    listed.forEach((finding, at) => {
      const { problem } = finding.place;
      if (problem !== listed[at - 1]?.place.problem) parts.push(make("h4", problemScore(student, problem)));
      parts.push(findingButton(student, finding, current));
    });
  }
  fill(byId("detail-rules"), parts);
}

/**
 * @param {Student} student
 * @param {number} problem
 */
function problemScore(student, problem) {
  const { title } = DATA.problems[problem];
  const { status, score } = student.results[problem];
  if (score === null || (status === "missing" && !score)) return `${title}: ${status}`;
  return `${title}: ${number(score)} / ${number(DATA.by_problem[problem].max_score)}`;
}

/**
 * @param {Student} student
 * @param {Finding} finding
 * @param {Place} current
 */
function findingButton(student, { place, isWhole }, current) {
  const name = isWhole ? make("span", "Every rule") : ruleName(ruleAt(place));
  const element = button("button", () => amend({ rule: keyOf(place) }), name, verdictLabel(lookAt(student, place)));
  element.setAttribute("aria-current", String(isSamePlace(place, current)));
  return element;
}
