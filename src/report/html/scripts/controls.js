// The menus and the search box. They change the address, and are set from it.

function setUpControls() {
  const problems = DATA.problems.map((problem) => new Option(visible(problem.title), problem.id));
  fill(byId("problem"), new Option("All problems", ""), problems);
  byId("problem-picker").hidden = problems.length < 2;
  byId("problem").addEventListener("change", () => go({ problem: field("problem").value }));
  byId("filter").addEventListener("change", () => go({ show: field("filter").value }));
  byId("order").addEventListener("change", () => go({ order: field("order").value }));
  byId("subset").addEventListener("click", () => showStudents({}));
  byId("skip").addEventListener("click", () => byId("search").focus());
  setUpSearch();
}

function setUpSearch() {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  search.addEventListener("input", () => amend({ search: search.value }));
  search.addEventListener("keydown", (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
    event.preventDefault();
    focusCursor();
  });
  document.addEventListener("keydown", (event) => {
    const isTaken = event.target === search || readAddress().student || event.ctrlKey || event.metaKey;
    if (event.key !== "/" || isTaken) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
}

/**
 * @param {View} view
 * @param {Address} address
 */
function drawControls(view, address) {
  const filters = [];
  for (const [name, { label, test }] of FILTERS) {
    const amount = view.rows.filter(test).length;
    if (amount || !name || name === address.show) filters.push(new Option(`${label} (${number(amount)})`, name));
  }
  fill(byId("filter"), filters);
  choose("problem", address.problem);
  choose("filter", address.show);
  choose("order", address.order);
  // Setting it while someone types would move their caret.
  if (field("search").value !== address.search) field("search").value = address.search;
  const subset = subsetOf(view, address.only);
  fill(byId("subset"), subset ? [make("span", subset.label), make("b", "Clear ×")] : []).hidden = !subset;
}

/**
 * A value that the menu lacks counts as its first.
 * @param {string} id
 * @param {string} value
 */
function choose(id, value) {
  const menu = /** @type {HTMLSelectElement} */ (byId(id));
  menu.value = value;
  if (menu.selectedIndex < 0) menu.selectedIndex = 0;
}
