// The headline figures and the two charts.

const MOST_BARS = 16;

/** @typedef {{label: string, meaning: string, rows: Row[]}} Bin */

/** @param {View} view */
function drawOverview(view) {
  drawFigures(view);
  drawHistogram(view);
  drawRates(view);
}

/** @param {View} view */
function drawFigures({ rows, maxScore }) {
  const scores = rows.flatMap((row) => earnedScore(row) ?? []).sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const mean = sum(scores) / scores.length;
  const passed = rows.filter((row) => row.status === "passed").length;
  const handedIn = rows.filter((row) => row.status !== "missing").length;
  const concerns = rows.filter(needsAttention).length;
  /** @type {(name: string, value: Child | Child[], note: string) => HTMLElement} */
  const figure = (name, value, note) => make("div", make("dt", name), make("dd.value", value), make("dd.note", note));
  /** @type {(name: string, value: number, note: string) => HTMLElement} */
  const scoreFigure = (name, value, note) =>
    scores.length
      ? figure(
          name,
          [number(Number(value.toFixed(maxScore < 5 ? 2 : 1))), make("small", ` / ${number(maxScore)}`)],
          note,
        )
      : figure(name, "–", "no scores");
  const seeWho = button("button.link", () => showStudents({ filter: "attention" }), number(concerns));
  fill(
    byId("figures"),
    figure("Students", number(rows.length), `${number(handedIn)} handed in${tally(rows, ["late"], ", ")}`),
    figure("Passed every rule", number(passed), rows.length ? `${percent(passed, rows.length)} of the class` : ""),
    scoreFigure("Mean", mean, `of ${number(scores.length)} graded`),
    scoreFigure("Median", median, `range ${number(scores[0])} to ${number(scores[scores.length - 1])}`),
    figure(
      "Need attention",
      concerns ? labelled(seeWho, `Show the ${count(concerns, "student")} needing attention`) : "0",
      tally(rows, ["ungraded", "unloaded", "missing"], ""),
    ),
  );
}

/**
 * As in `2 missing, 1 ungraded`, after `lead`. Empty if there are none.
 * @param {Row[]} rows
 * @param {string[]} filters
 * @param {string} lead
 */
function tally(rows, filters, lead) {
  const parts = filters.flatMap((name) => {
    const amount = rows.filter(FILTERS[name].test).length;
    return amount ? `${number(amount)} ${FILTERS[name].label.toLowerCase()}` : [];
  });
  return parts.length ? lead + parts.join(", ") : "";
}

/**
 * A bin for each score if they are few and whole. Otherwise one for each tenth, and one for full marks.
 * @param {View} view
 */
function binsOf({ rows, maxScore }) {
  const isExact = maxScore < MOST_BARS && [maxScore, ...rows.map((row) => row.score ?? 0)].every(Number.isInteger);
  const last = isExact ? maxScore : 10;
  /** @type {Bin[]} */
  const bins = Array.from({ length: last + 1 }, (_, at) => {
    if (isExact) return { label: String(at), meaning: count(at, "point"), rows: [] };
    return { label: String(10 * at), meaning: at < last ? `${10 * at}% to under ${10 * at + 10}%` : "100%", rows: [] };
  });
  for (const row of rows) {
    const score = earnedScore(row);
    // Nudged, so that a float just under a boundary counts as on it.
    if (score !== null) bins[maxScore && Math.min(last, Math.floor((last * score) / maxScore + 1e-9))].rows.push(row);
  }
  return { bins, unit: isExact ? "Points" : "Percent of full marks, rounded down to a ten" };
}

/** @param {View} view */
function drawHistogram(view) {
  const { bins, unit } = binsOf(view);
  const tallest = Math.max(...bins.map((bin) => bin.rows.length));
  const columns = bins.map(({ label, meaning, rows }) => {
    if (!rows.length) return make("div.bin", make("span.plot"), make("span.tick", label));
    const bar = make("span.bar", make("span.amount", number(rows.length)));
    bar.style.height = `${(100 * rows.length) / tallest}%`;
    const show = () => showStudents({ subset: { label: `Scored ${meaning}`, rows } });
    const column = button("button.bin", show, make("span.plot", bar), make("span.tick", label));
    return labelled(column, `${meaning}: ${count(rows.length, "student")}`);
  });
  fill(byId("histogram-note"), tally(view.rows, ["missing", "ungraded"], "Not counted: "));
  fill(
    byId("histogram"),
    tallest ? [make("div.bins", columns), make("p.axis", unit)] : make("p.empty", "No one has a score."),
  );
}

/** @param {View} view */
function drawRates(view) {
  const lines = view.problems.flatMap((problem) => [
    view.problems.length > 1 && make("h3", DATA.problems[problem].title),
    ...placesOf(problem).map((place) => rateLine(view, place)),
    !placesOf(problem).length && make("p.quiet", "This problem's rules could not be read."),
  ]);
  fill(byId("rates"), lines.length ? lines : make("p.empty", "There are no rules."));
}

/**
 * @param {View} view
 * @param {Place} place
 */
function rateLine(view, place) {
  const rule = ruleAt(place);
  const failed = view.rows.filter((row) => isFailure(cellAt(row.student, place).verdict));
  const passed = view.rows.filter((row) => cellAt(row.student, place).verdict === "passed").length;
  const judged = passed + failed.length;
  const bar = make("span.bar");
  bar.style.width = `${judged && (100 * passed) / judged}%`;
  const parts = [
    ruleName(rule),
    make("span.track", bar),
    make("b", judged ? percent(passed, judged) : "–"),
    make("span.quiet", judged ? `${number(failed.length)} failed` : "not judged"),
  ];
  const show = () => showStudents({ subset: { label: `Failed ${rule.name}`, rows: failed, place } });
  return failed.length ? button("button.rate", show, parts) : make("div.rate", parts);
}
