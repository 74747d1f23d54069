// The students-by-rules grid: its search, filters, pages and keys.

const PAGE_ROWS = 25;
// With more rules than these, cells show only their symbols, and then headings turn on their sides.
const MOST_WORDED_COLUMNS = 7;
const MOST_UPRIGHT_COLUMNS = 11;

/**
 * Students picked out by another part of the page, and the rule that they were picked for.
 * @typedef {{label: string, rows: Row[], place?: Place}} Subset
 */

/** @type {Record<string, {label: string, test: (row: Row) => boolean}>} */
const FILTERS = {
  all: { label: "Everyone", test: () => true },
  passed: { label: "Passed", test: (row) => row.status === "passed" },
  failed: { label: "Failed", test: (row) => row.status === "failed" },
  attention: { label: "Need attention", test: needsAttention },
  unloaded: { label: "Not loaded", test: (row) => row.didNotLoad },
  missing: { label: "Missing", test: (row) => row.status === "missing" },
  ungraded: { label: "Ungraded", test: (row) => row.status === "ungraded" },
  late: { label: "Late", test: (row) => !!row.student.late },
};

const grid = {
  view: /** @type {View} */ ({ problems: [], places: [], maxScore: 0, rows: [] }),
  subset: /** @type {Subset | undefined} */ (undefined),
  /** Those that match, in order. */
  rows: /** @type {Row[]} */ ([]),
  /** The one cell that Tab stops at, whose row also decides the page. Column 0 is the name. */
  cursor: { row: 0, column: 0 },
  /** The buttons of the page that is drawn, by row and column. */
  buttons: /** @type {HTMLElement[][]} */ ([]),
};

/**
 * Without case or accents, so that `jose` finds `José`.
 * @param {string} text
 */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

const SEARCHED = new Map(DATA.students.map((each) => [each, folded([each.name, each.id, each.email].join(" "))]));

function setUpGrid() {
  for (const id of ["search", "filter", "order"]) byId(id).addEventListener("input", refreshGrid);
  byId("previous-page").addEventListener("click", () => turnPage(-1));
  byId("next-page").addEventListener("click", () => turnPage(1));
  byId("subset").addEventListener("click", () => showStudents({}));
  byId("grid").addEventListener("keydown", onGridKey);
  byId("search").addEventListener("keydown", (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
    event.preventDefault();
    cursorButton()?.focus();
  });
  document.addEventListener("keydown", (event) => {
    const isTaken = event.target === byId("search") || DIALOG.open || event.ctrlKey || event.metaKey;
    if (event.key !== "/" || isTaken) return;
    event.preventDefault();
    byId("search").focus();
    /** @type {HTMLInputElement} */ (byId("search")).select();
  });
}

/** @param {View} view */
function drawGrid(view) {
  Object.assign(grid, { view, subset: undefined });
  const options = Object.entries(FILTERS).flatMap(([name, { label, test }]) => {
    const amount = view.rows.filter(test).length;
    return amount || name === "all" ? new Option(`${label} (${number(amount)})`, name) : [];
  });
  fill(byId("filter"), options);
  byId("grid").classList.toggle("terse", view.places.length > MOST_WORDED_COLUMNS);
  byId("grid").classList.toggle("compact", view.places.length > MOST_UPRIGHT_COLUMNS);
  refreshGrid();
}

/**
 * Goes to the grid, with only these students in it.
 * @param {{filter?: string, subset?: Subset}} wanted
 */
function showStudents({ filter = "all", subset }) {
  grid.subset = subset;
  field("filter").value = filter;
  field("search").value = "";
  refreshGrid();
  cursorButton()?.focus();
  byId("students").scrollIntoView();
}

function refreshGrid() {
  const { view, subset } = grid;
  const words = folded(field("search").value).split(/\s+/);
  const { test } = FILTERS[field("filter").value];
  grid.rows = (subset ?? view).rows.filter(
    (row) => test(row) && words.every((word) => SEARCHED.get(row.student)?.includes(word)),
  );
  const sign = { lowest: 1, highest: -1 }[field("order").value];
  if (sign) {
    // The ungraded come last either way: they have no score, not a low one.
    grid.rows.sort(
      (a, b) => Number(a.score === null) - Number(b.score === null) || sign * ((a.score ?? 0) - (b.score ?? 0)),
    );
  }
  const picked = subset?.place;
  const column = view.places.findIndex(({ problem, rule }) => problem === picked?.problem && rule === picked.rule) + 1;
  grid.cursor = { row: 0, column };
  fill(byId("subset"), subset ? [make("span", subset.label), make("b", "Clear ×")] : []).hidden = !subset;
  drawPage();
}

function firstOnPage() {
  return grid.cursor.row - (grid.cursor.row % PAGE_ROWS);
}

/** @returns {HTMLElement | undefined} */
function cursorButton() {
  return grid.buttons[grid.cursor.row % PAGE_ROWS]?.[grid.cursor.column];
}

function drawPage() {
  const first = firstOnPage();
  const rows = grid.rows.slice(first, first + PAGE_ROWS);
  grid.buttons = rows.map((row, at) => rowButtons(row, first + at));
  const lines = rows.map((row, at) => {
    const [name, ...cells] = grid.buttons[at];
    return make(
      "tr",
      heading("row", make("th.student", name)),
      make("td.score", row.score === null ? "–" : number(row.score)),
      make("td.standing", standing(row)),
      cells.map((cell) => make("td", cell)),
    );
  });
  fill(byId("grid"), gridHead(grid.view), make("tbody", lines));
  cursorButton()?.setAttribute("tabindex", "0");
  const range = `${number(first + 1)}–${number(first + rows.length)} of ${count(grid.rows.length, "student")}`;
  fill(byId("range"), rows.length ? range : "No students match.");
  enable("previous-page", first > 0);
  enable("next-page", first + PAGE_ROWS < grid.rows.length);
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
function gridHead(view) {
  const titles = view.problems
    .map((problem) => DATA.problems[problem])
    .filter(({ rules }) => rules.length)
    .map(({ title, rules }) => heading("col", make("th.problem", title), rules.length));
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
 * @param {Row} row
 * @param {number} at
 */
function rowButtons({ student }, at) {
  const { view, rows } = grid;
  return [undefined, ...view.places].map((place, column) => {
    const open = () => {
      moveCursor(at, column);
      openDetail({ view, rows, at, place }, cell);
    };
    const cell = button("button", open);
    cell.tabIndex = -1;
    if (!place) return labelled(fill(cell, make("bdi", student.name)), student.name);
    const { verdict } = cellAt(student, place);
    const { tone, words } = markOf(verdict);
    cell.className = `cell ${tone}`;
    return labelled(fill(cell, verdictLabel(verdict)), `${student.name}, ${ruleAt(place).name}: ${words}`);
  });
}

/**
 * @param {number} row
 * @param {number} column
 */
function moveCursor(row, column) {
  const first = firstOnPage();
  cursorButton()?.setAttribute("tabindex", "-1");
  grid.cursor = {
    row: Math.max(0, Math.min(row, grid.rows.length - 1)),
    column: Math.max(0, Math.min(column, grid.view.places.length)),
  };
  if (firstOnPage() !== first) drawPage();
  cursorButton()?.setAttribute("tabindex", "0");
}

/** @param {number} step */
function turnPage(step) {
  const row = firstOnPage() + step * PAGE_ROWS;
  if (row >= 0 && row < grid.rows.length) moveCursor(row, grid.cursor.column);
}

/** @param {KeyboardEvent} event */
function onGridKey(event) {
  const { row, column } = grid.cursor;
  const target = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [row - PAGE_ROWS, column],
    PageDown: [row + PAGE_ROWS, column],
    Home: [event.ctrlKey ? 0 : row, 0],
    End: [event.ctrlKey ? Infinity : row, Infinity],
  }[event.key];
  // With these, the arrows are the browser's Back and Forward.
  if (!target || event.altKey || event.metaKey) return;
  event.preventDefault();
  moveCursor(target[0], target[1]);
  cursorButton()?.focus();
}
