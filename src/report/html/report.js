// Starts the page. `mod.rs` joins the scripts of this folder into one, with this last, so they share their names.

/** @param {number} [only] A problem's position. */
function drawReport(only) {
  const view = viewOf(only);
  const titles = view.problems.map((problem) => DATA.problems[problem].title);
  const title = titles.length > 1 ? count(titles.length, "problem") : (titles[0] ?? "");
  fill(byId("title"), title);
  document.title = `Class report: ${visible(title)}`;
  drawOverview(view);
  drawGroups(view);
  drawGrid(view);
}

function setUpProblemPicker() {
  const picker = field("problem");
  const options = DATA.problems.map((problem, at) => new Option(visible(problem.title), String(at)));
  fill(picker, new Option("All problems", ""), options);
  picker.addEventListener("input", () => drawReport(picker.value ? Number(picker.value) : undefined));
  byId("problem-picker").hidden = options.length < 2;
}

setUpProblemPicker();
setUpGrid();
drawReport();
