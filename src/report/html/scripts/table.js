// The markup of the students-by-rules table.

// With more rules than these, cells show only their symbols, and then headings turn on their sides.
const MOST_WORDED_COLUMNS = 7;
const MOST_UPRIGHT_COLUMNS = 11;

/**
 * Returns the table's buttons, by row and column. Column 0 is the name.
 * @param {View} view
 * @param {Row[]} rows
 * @param {(row: Row, column: number) => void} open
 */
function drawTable(view, rows, open) {
  const buttons = rows.map((row) => rowButtons(view, row, open));
  const lines = rows.map((row, at) => {
    const [name, ...cells] = buttons[at];
    return make(
      "tr",
      heading("row", make("th.student", name)),
      make("td.score", row.score === null ? "–" : number(row.score)),
      make("td.standing", standing(row)),
      cells.map((cell) => make("td", cell)),
    );
  });
  const table = fill(byId("grid"), tableHead(view), make("tbody", lines));
  table.classList.toggle("terse", view.places.length > MOST_WORDED_COLUMNS);
  table.classList.toggle("compact", view.places.length > MOST_UPRIGHT_COLUMNS);
  return buttons;
}

/**
 * @param {"row" | "col"} scope
 * @param {HTMLElement} cell
 * @param {number} span
 */
function heading(scope, cell, span = 1) {
  return Object.assign(cell, { scope, colSpan: span });
}

/** @param {View} view */
function tableHead(view) {
  const titles = view.problems
    .map((problem) => DATA.problems[problem])
    .filter(({ rules }) => rules.length)
    .map(({ title, rules }) => heading("col", make("th.problem", make("span", title)), rules.length));
  const columns = [
    make("th.student", "Student"),
    make("th.score", `Score of ${number(view.maxScore)}`),
    make("th.standing", "Status"),
    ...view.places
      .map(ruleAt)
      .map((rule) => Object.assign(make("th.rule", ruleName(rule)), { title: visible(rule.name) })),
  ];
  return make(
    "thead",
    view.problems.length > 1 && make("tr", make("td.student"), make("td"), make("td"), titles),
    make(
      "tr",
      columns.map((cell) => heading("col", cell)),
    ),
  );
}

/**
 * @param {View} view
 * @param {Row} row
 * @param {(row: Row, column: number) => void} open
 */
function rowButtons(view, row, open) {
  const { student } = row;
  const name = button("button", () => open(row, 0), nameOf(student.name));
  const cells = view.places.map((place, at) => {
    const look = lookAt(student, place);
    const cell = button(`button.cell.${look.tone}`, () => open(row, at + 1), verdictLabel(look));
    const points = look.tone === "staff" && cellAt(student, place).score !== null ? `, ${look.symbol}` : "";
    return labelled(cell, `${student.name}, ${ruleAt(place).name}: ${look.words}${points}`);
  });
  const buttons = [labelled(name, student.name), ...cells];
  for (const each of buttons) each.tabIndex = -1;
  return buttons;
}
