// The dialog that shows one student's result on one rule, beside their source.

/**
 * @typedef {object} Visit
 * @property {View} view
 * @property {Row[]} rows The students that Previous and Next go through.
 * @property {number} at
 * @property {Place} [place] Without one, each student's first rule that has something to explain.
 */

const DIALOG = /** @type {HTMLDialogElement} */ (byId("detail"));

/**
 * @param {Visit} visit
 * @param {HTMLElement} opener
 */
function openDetail(visit, opener) {
  // The dialog gives the focus back to whatever had it, and Safari does not focus a button that is clicked.
  opener.focus();
  DIALOG.showModal();
  drawDetail(visit);
  byId("close").focus();
  byId("close").onclick = () => DIALOG.close();
}

/** @param {Visit} visit */
function drawDetail(visit) {
  const { view, rows, at } = visit;
  const { student, score } = rows[at];
  fill(byId("detail-name"), make("bdi", student.name));
  fill(
    byId("detail-facts"),
    score !== null && make("b", `${number(score)} / ${number(view.maxScore)}`),
    standing(rows[at]),
    [student.id, student.email].map((fact) => fact && make("bdi", fact)),
  );
  fill(byId("detail-position"), `${number(at + 1)} of ${number(rows.length)}`);
  for (const [id, to] of Object.entries({ "previous-student": at - 1, "next-student": at + 1 })) {
    enable(id, to in rows);
    byId(id).onclick = () => to in rows && drawDetail({ ...visit, at: to });
  }
  const place = visit.place ?? mostTelling(view, student);
  drawRuleList(visit, place);
  drawVerdict(student, place);
  drawSource(student.results[place.problem]?.sources ?? [], cellAt(student, place).at);
}

/**
 * @param {View} view
 * @param {Student} student
 * @returns {Place}
 */
function mostTelling(view, student) {
  /** @param {(verdict: string) => boolean} test */
  const first = (test) => view.places.find((place) => test(cellAt(student, place).verdict));
  const ungraded = first((verdict) => verdict === "ungraded");
  return (
    ungraded ?? first(isFailure) ?? first((verdict) => verdict === "passed") ?? { problem: view.problems[0], rule: 0 }
  );
}

/**
 * @param {Visit} visit
 * @param {Place} current
 */
function drawRuleList(visit, current) {
  const { student } = visit.rows[visit.at];
  /** @param {Place} place */
  const item = (place) => {
    const choose = () => {
      drawDetail({ ...visit, place });
      /** @type {HTMLElement} */ (DIALOG.querySelector("[aria-current=true]")).focus({ preventScroll: true });
      byId("verdict").scrollIntoView({ block: "nearest" });
    };
    const element = button("button", choose, ruleName(ruleAt(place)), verdictLabel(cellAt(student, place).verdict));
    element.setAttribute("aria-current", String(place.problem === current.problem && place.rule === current.rule));
    return element;
  };
  const lists = visit.view.problems.flatMap((problem) => {
    const { score } = student.results[problem];
    const title = `${DATA.problems[problem].title}: ${score === null ? "ungraded" : count(score, "point")}`;
    return [make("h3", title), ...placesOf(problem).map(item)];
  });
  fill(byId("detail-rules"), lists);
}

/**
 * @param {Student} student
 * @param {Place} place
 */
function drawVerdict(student, place) {
  const work = /** @type {Work | undefined} */ (student.results[place.problem]);
  const rule = work && ruleAt(place);
  const cell = cellAt(student, place);
  const text = DATA.explanations[cell.explanation ?? -1];
  const isMissing = work ? work.status === "missing" : !student.trouble;
  const notes = [student.trouble, ...(work?.notes ?? []), isMissing && "Nothing was handed in."];
  if (work && !rule) notes.push("This problem's rules could not be read. `grade check` shows why.");
  fill(
    byId("verdict"),
    rule && make("h3", ruleName(rule)),
    rule && make("p.facts", verdictLabel(cell.verdict), make("span", `worth ${count(rule.points, "point")}`)),
    text && explanation(text),
    notes.map(
      (note) =>
        note &&
        make(
          "p.notice",
          note
            .trimEnd()
            .split("\n")
            .map((line) => make("span", line)),
        ),
    ),
  );
}

/**
 * @param {Source[]} sources
 * @param {[string, number]} [failedAt]
 */
function drawSource(sources, failedAt) {
  const files = sources.map(({ path, text }) => {
    const failing = path === failedAt?.[0] ? failedAt[1] : 0;
    const lines = text.replace(/\r?\n$/, "").split(/\r\n?|\n/);
    return make(
      "div.file",
      make("h3", make("bdi", path), failing > 0 && make("span.bad", `▶ failed at line ${failing}`)),
      make(
        "div.code",
        lines.map((line, at) => sourceLine(line, at + 1, at + 1 === failing)),
      ),
    );
  });
  const pane = fill(byId("source"), files.length ? files : make("p.empty", "There is no source to show."));
  const marked = /** @type {HTMLElement | null} */ (pane.querySelector(".failing"));
  // Not `scrollIntoView`, which on a narrow screen would scroll the explanation away.
  pane.scrollTop = marked ? marked.offsetTop - pane.clientHeight / 2 : 0;
}

/**
 * @param {string} line
 * @param {number} position
 * @param {boolean} isFailing
 */
function sourceLine(line, position, isFailing) {
  // In source, a tab is only indentation.
  const parts = line.split(/(\t+)/).map((part, at) => (at % 2 ? new Text(part) : part));
  const code = make("code", parts);
  // So that the rest of a wrapped line does not look like the end of its block.
  code.style.textIndent = `${Math.min(Math.max(line.search(/\S/), 0), 12) + 4}ch hanging`;
  const element = make(isFailing ? "div.line.failing" : "div.line", code);
  // Drawn by the style sheet, so that copying the code leaves the numbers behind.
  element.dataset.number = `${isFailing ? "▶ " : ""}${position}`;
  return element;
}
