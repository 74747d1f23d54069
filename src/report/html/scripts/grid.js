// The grid's pages, its cursor and its keys.

const PAGE_ROWS = 25;

const grid = {
  view: /** @type {View} */ ({ problems: [], places: [], maxScore: 0, scores: null, rows: [] }),
  /** Those that match, in order. */
  rows: /** @type {Row[]} */ ([]),
  /** The one cell that Tab stops at, whose row also decides the page. Column 0 is the name. */
  cursor: { row: 0, column: 0 },
  /** The buttons of the page that is drawn, by row and column. */
  buttons: /** @type {HTMLElement[][]} */ ([]),
};

function setUpGrid() {
  byId("previous-page").addEventListener("click", () => turnPage(-1));
  byId("next-page").addEventListener("click", () => turnPage(1));
  byId("grid").addEventListener("keydown", onGridKey);
  addEventListener("beforeprint", () => drawTable(grid.view, grid.rows, openCell));
  addEventListener("afterprint", drawPage);
}

/**
 * @param {View} view
 * @param {Address} address
 */
function drawGrid(view, address) {
  const picked = subsetOf(view, address.only)?.place;
  grid.view = view;
  grid.rows = matching(listOf(view, address), address.search);
  grid.cursor = { row: 0, column: view.places.findIndex((place) => isSamePlace(place, picked)) + 1 };
  fill(byId("copy"), copyButtons(grid.rows));
  drawPage();
}

/**
 * Goes to the grid, with only these students in it.
 * @param {{show?: string, only?: string}} wanted
 */
function showStudents(wanted) {
  go({ show: "", only: "", search: "", ...wanted });
  focusCursor();
  byId("students").scrollIntoView();
}

/**
 * @param {Row} row
 * @param {number} column
 */
function openCell(row, column) {
  moveCursor(grid.rows.indexOf(row), column);
  // The dialog gives the focus back to whatever had it, and Safari does not focus a button that is clicked.
  cursorButton()?.focus();
  go({ student: row.student.name, rule: column ? keyOf(grid.view.places[column - 1]) : "" });
}

/**
 * Puts the focus on the row of a student who has just been closed.
 * @param {string} name
 */
function returnTo(name) {
  const position = () => grid.rows.findIndex((row) => row.student.name === name);
  // Next goes on past the end of a search.
  if (position() < 0) amend({ search: "" });
  if (position() >= 0) moveCursor(position(), grid.cursor.column);
  focusCursor();
}

function firstOnPage() {
  return grid.cursor.row - (grid.cursor.row % PAGE_ROWS);
}

/** @returns {HTMLElement | undefined} */
function cursorButton() {
  return grid.buttons[grid.cursor.row % PAGE_ROWS]?.[grid.cursor.column];
}

function focusCursor() {
  // The browser must be told how much of the box is under the headings and the names.
  const { style } = byId("scroller");
  style.scrollPaddingTop = `${byId("grid").querySelector("thead")?.offsetHeight}px`;
  style.scrollPaddingLeft = `${byId("grid").querySelector(".student")?.clientWidth}px`;
  cursorButton()?.focus({ preventScroll: true });
  cursorButton()?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function drawPage() {
  const first = firstOnPage();
  const rows = grid.rows.slice(first, first + PAGE_ROWS);
  grid.buttons = drawTable(grid.view, rows, openCell);
  byId("scroller").scrollTop = 0;
  cursorButton()?.setAttribute("tabindex", "0");
  const range = `${number(first + 1)}–${number(first + rows.length)} of ${count(grid.rows.length, "student")}`;
  fill(byId("range"), rows.length ? range : "No students match.");
  enable("previous-page", first > 0);
  enable("next-page", first + PAGE_ROWS < grid.rows.length);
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
  focusCursor();
}
