// The dialog that shows one student's result on one rule, beside their source.

const DIALOG = /** @type {HTMLDialogElement} */ (byId("detail"));

/** The key that presses each button. */
const DETAIL_KEYS = { n: "next-failure", p: "previous-failure", j: "next-student", k: "previous-student" };

function setUpDetail() {
  byId("close").addEventListener("click", closeStudent);
  DIALOG.addEventListener("cancel", (event) => {
    event.preventDefault();
    closeStudent();
  });
  for (const [key, id] of Object.entries(DETAIL_KEYS)) {
    byId(id).setAttribute("aria-keyshortcuts", key);
    document.addEventListener("keydown", (event) => {
      if (DIALOG.open && event.key === key && !event.ctrlKey && !event.metaKey && !event.altKey) byId(id).click();
    });
  }
}

/**
 * @param {View} view
 * @param {Row} row
 * @param {Address} address
 */
function drawDetail(view, row, address) {
  const { student, score } = row;
  if (!DIALOG.open) {
    DIALOG.showModal();
    byId("close").focus();
  }
  const wasInList = byId("detail-rules").contains(document.activeElement);
  fill(byId("detail-name"), nameOf(student.name));
  fill(
    byId("detail-facts"),
    score !== null && make("b", `${number(score)} / ${number(view.maxScore)}`),
    standing(row),
    [student.id, student.email].map((fact) => fact && make("bdi", fact)),
  );
  const findings = findingsOf(view, student);
  const place = placeToOpen(view, student, address);
  const sources = student.results[place.problem]?.sources ?? [];
  drawStudentPager(listOf(view, address), row);
  drawFailurePager(findings, place);
  drawFindings(student, findings, place);
  drawVerdict(student, place);
  drawSource(sources, pointerOf(sources, cellAt(student, place)));
  const current = /** @type {HTMLElement | null} */ (DIALOG.querySelector("[aria-current=true]"));
  if (wasInList) current?.focus({ preventScroll: true });
  for (const pane of DIALOG.querySelectorAll(".panes, .result")) pane.scrollTop = 0;
}

/**
 * @param {Row[]} rows
 * @param {Row} row
 */
function drawStudentPager(rows, row) {
  const at = rows.indexOf(row);
  fill(byId("detail-position"), at >= 0 && `${number(at + 1)} of ${number(rows.length)}`);
  leadTo("previous-student", rows[at - 1] && { student: rows[at - 1].student.name, rule: "" });
  leadTo("next-student", rows[at + 1] && { student: rows[at + 1].student.name, rule: "" });
}

/**
 * @param {Finding[]} findings
 * @param {Place} current
 */
function drawFailurePager(findings, current) {
  const places = findings.filter(({ kind }) => kind !== "other" && kind !== "overridden").map(({ place }) => place);
  const at = places.findIndex((place) => isSamePlace(place, current));
  byId("failure-pager").hidden = !places.length;
  fill(byId("failure-position"), `${at < 0 ? "" : `${number(at + 1)} of `}${number(places.length)} to look at`);
  leadTo("previous-failure", places[at - 1] && { rule: keyOf(places[at - 1]) });
  leadTo("next-failure", places[at + 1] && { rule: keyOf(places[at + 1]) });
}

/**
 * @param {string} id A button's.
 * @param {Partial<Address> | undefined} changes
 */
function leadTo(id, changes) {
  enable(id, !!changes);
  byId(id).onclick = changes ? () => amend(changes) : null;
}

/**
 * @param {Student} student
 * @param {Place} place
 */
function drawVerdict(student, place) {
  const work = /** @type {Work | undefined} */ (student.results[place.problem]);
  if (!work) {
    fill(byId("verdict"), notice(student.trouble ?? "Nothing was handed in."));
    return;
  }
  const rule = /** @type {Rule | undefined} */ (ruleAt(place));
  const cell = cellAt(student, place);
  const text = DATA.explanations[cell.explanation ?? work.fault ?? -1];
  const notes = [cell.overridden, cell.comment && `Comment: ${cell.comment}`, student.trouble, ...work.notes];
  fill(
    byId("verdict"),
    make("h3", rule && work.status !== "missing" ? ruleName(rule) : "Every rule"),
    make(
      "p.facts",
      make("span", DATA.problems[place.problem].title),
      verdictLabel(lookAt(student, place)),
      rule && work.status !== "missing" && make("span", pointsOf(cell, rule)),
      cell.overridden && make("span", `the judge's verdict: ${lookOf(cell.verdict).words}`),
    ),
    notes.map((note) => note && notice(note)),
    text && explanation(text),
  );
}

/**
 * @param {Cell} cell
 * @param {Rule} rule
 */
function pointsOf({ score }, { points }) {
  return `${score === null ? "worth" : `${number(score)} of`} ${count(points, "point")}`;
}

/** @param {string} text */
function notice(text) {
  const lines = text.trimEnd().split(/\r?\n/);
  return make("p.notice", ...lines.map((line) => make("span", line)));
}
