// The headline figures and the two charts.

const FIRST_RATES = 7;
const UNSCORED = ["missing", "ungraded"];

/** @param {View} view */
function drawOverview(view) {
  drawFigures(view);
  drawHistogram(view);
  drawRates(view);
}

/** @param {View} view */
function drawFigures({ rows, maxScore, scores }) {
  const passed = rows.filter((row) => row.status === "passed").length;
  const handedIn = rows.filter((row) => row.status !== "missing").length;
  const late = rows.filter((row) => row.student.late).length;
  const unmarked = rows.filter(isUnmarked).length;
  const concerns = rows.flatMap((row) => row.concern ?? []);
  /** @param {string} score */
  const outOf = (score) => [score, make("small", ` / ${number(maxScore)}`)];
  fill(
    byId("figures"),
    figure("Students", number(rows.length), `${number(handedIn)} handed in${late ? `, ${number(late)} late` : ""}`),
    figure("Passed every rule", number(passed), rows.length ? `${percent(passed, rows.length)} of the class` : ""),
    scores
      ? [
          figure("Mean", outOf(scores.mean), `of ${number(scores.graded)} graded`),
          figure("Median", outOf(scores.median), `range ${number(scores.lowest)} to ${number(scores.highest)}`),
        ]
      : figure("Mean", "–", "no scores"),
    unmarked > 0 && figure("To be marked", seeWho("unmarked", unmarked, "to be marked"), "their scores may rise"),
    figure("Need attention", seeWho("attention", concerns.length, "needing attention"), tally(concerns)),
  );
}

/**
 * @param {string} name
 * @param {Child | Child[]} value
 * @param {string} note
 */
function figure(name, value, note) {
  return make("div", make("dt", name), make("dd.value", value), make("dd.note", note));
}

/**
 * A number that leads to the students whom it counts.
 * @param {string} filter
 * @param {number} amount
 * @param {string} description
 */
function seeWho(filter, amount, description) {
  if (!amount) return "0";
  const link = button("button.link", () => showStudents({ show: filter }), number(amount));
  return labelled(link, `Show the ${count(amount, "student")} ${description}`);
}

/**
 * As in `2 missing, 1 ungraded`.
 * @param {string[]} verdicts
 */
function tally(verdicts) {
  const kinds = [...new Set(verdicts)].sort();
  const parts = kinds.map((kind) => `${number(verdicts.filter((each) => each === kind).length)} ${lookOf(kind).words}`);
  return parts.join(", ");
}

/** @param {View} view */
function drawHistogram(view) {
  const { bins, unit } = binsOf(view);
  const tallest = Math.max(...bins.map((bin) => bin.rows.length));
  const columns = bins.map((bin) => {
    const { label, meaning, rows } = bin;
    if (!rows.length) return make("div.bin", make("span.plot"), make("span.tick", label));
    const bar = make("span.bar", make("span.amount", number(rows.length)));
    bar.style.height = `${(100 * rows.length) / tallest}%`;
    const show = () => showStudents({ only: binSubset(bin).key });
    const unitWords = meaning.slice(label.length);
    const tick = make("span.tick", make("span.spoken", " scored "), label, make("span.spoken", unitWords));
    const column = button("button.bin", show, make("span.plot", bar), tick);
    column.title = `${meaning}: ${count(rows.length, "student")}`;
    return column;
  });
  const uncounted = tally(view.rows.map((row) => row.status).filter((status) => UNSCORED.includes(status)));
  fill(byId("histogram-note"), uncounted && `Not counted: ${uncounted}`);
  fill(
    byId("histogram"),
    tallest ? [make("div.bins", columns), make("p.axis", unit)] : make("p.empty", "No one has a score."),
  );
}

/** @param {View} view */
function drawRates(view) {
  const rates = inView(view, DATA.rates);
  fill(byId("rates"), !rates.length && make("p.empty", "There are no rules for the judge."));
  listInSteps(byId("rates"), rates, (rate) => rateLine(view, rate), { first: FIRST_RATES, noun: "other rule" });
}

/**
 * @param {View} view
 * @param {Rate} rate
 */
function rateLine(view, rate) {
  const judged = rate.passed + rate.failed.length;
  const bar = make("span.bar");
  bar.style.width = `${judged && (100 * rate.passed) / judged}%`;
  const problem = view.problems.length > 1 && make("small.quiet", DATA.problems[rate.problem].title);
  const parts = [
    make("span.which", ruleName(ruleAt(rate)), problem),
    make("span.track", bar),
    make("b", judged ? percent(rate.passed, judged) : "–"),
    make("span.quiet", judged ? `${number(rate.failed.length)} failed` : "not judged"),
  ];
  const show = () => showStudents({ only: rateSubset(view, rate).key });
  return rate.failed.length ? button("button.rate", show, parts) : make("div.rate", parts);
}
