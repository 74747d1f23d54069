// Starts the page, and redraws the parts that a change of address touches. `mod.rs` joins the scripts into one.

/** What the page now shows. */
const drawn = {
  address: /** @type {Address | undefined} */ (undefined),
  view: viewOf(""),
};

/** @param {Address} address */
function drawReport(address) {
  const before = drawn.address;
  drawn.address = address;
  /** @param {(keyof Address)[]} parts */
  const changed = (...parts) => parts.some((part) => address[part] !== before?.[part]);
  if (changed("problem")) {
    drawn.view = viewOf(address.problem);
    drawTitle(drawn.view);
    drawOverview(drawn.view);
    drawGroups(drawn.view);
  }
  if (changed("problem", "show", "order", "search", "only")) {
    drawControls(drawn.view, address);
    drawGrid(drawn.view, address);
  }
  const row = drawn.view.rows.find((each) => each.student.name === address.student);
  const isUnknown = !row && !!address.student;
  fill(byId("unknown"), isUnknown && `No student here is called ${address.student}.`).hidden = !isUnknown;
  if (row) {
    drawDetail(drawn.view, row, address);
  } else if (DIALOG.open) {
    DIALOG.close();
    // A student who was opened from a group gives the focus back to the group.
    if (before && !byId("groups").contains(document.activeElement)) returnTo(before.student);
  }
}

/** @param {View} view */
function drawTitle(view) {
  const titles = view.problems.map((problem) => DATA.problems[problem].title);
  const title = titles.length > 1 ? count(titles.length, "problem") : (titles[0] ?? "");
  fill(byId("title"), title);
  document.title = `Class report: ${visible(title)}`;
}

// Or Back would scroll away from the row that it gives the focus to.
history.scrollRestoration = "manual";
setUpControls();
setUpGrid();
setUpDetail();
followAddress(drawReport);
