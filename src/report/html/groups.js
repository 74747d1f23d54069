// Students who failed in the same way.

const FIRST_GROUPS = 6;
const MORE_GROUPS = 25;
const MOST_NAMES = 12;

/** @param {View} view */
function drawGroups(view) {
  const ids = new Set(view.problems.map((problem) => DATA.problems[problem].id));
  const groups = DATA.groups.filter((group) => ids.has(group.problem));
  const list = fill(byId("groups"), !groups.length && make("p.empty", "No one failed a rule."));
  const more = byId("more-groups");
  let shown = 0;
  /** @param {number} amount */
  const extend = (amount) => {
    const added = groups.slice(shown, (shown += amount)).map((group) => groupItem(view, group));
    list.append(...added);
    const left = groups.length - shown;
    more.hidden = left <= 0;
    fill(more, `Show more (${count(left, "other group")})`);
    return added[0];
  };
  extend(FIRST_GROUPS);
  more.onclick = () => extend(MORE_GROUPS).querySelector("summary")?.focus();
}

/**
 * @param {View} view
 * @param {Group} group
 */
function groupItem(view, group) {
  const problem = DATA.problems.findIndex((each) => each.id === group.problem);
  const { title, rules } = DATA.problems[problem];
  const rows = group.results.map((result) => view.rows[Math.floor(result / DATA.problems.length)]);
  // What keeps a submission from loading explains each of its rules, so the first will do.
  const place = { problem, rule: group.rule === null ? 0 : rules.findIndex((rule) => rule.name === group.rule) };
  const { verdict } = cellAt(rows[0].student, place);
  const summary = make(
    "summary",
    make("span.size", make("b", number(rows.length)), rows.length === 1 ? " student" : " students"),
    make(
      "span.what",
      make("span.headline", group.headline),
      make(
        "span.where",
        verdictLabel(verdict),
        view.problems.length > 1 && make("span", title),
        group.rule === null ? make("span", "Every rule") : ruleName(ruleAt(place)),
      ),
    ),
  );
  const item = make("details.group", summary);
  item.addEventListener("toggle", () => item.append(groupBody(view, group, rows, place)), { once: true });
  return item;
}

/**
 * @param {View} view
 * @param {Group} group
 * @param {Row[]} rows
 * @param {Place} place
 */
function groupBody(view, group, rows, place) {
  const text = DATA.explanations[cellAt(rows[0].student, place).explanation ?? -1] ?? group.headline;
  const names = rows.slice(0, MOST_NAMES).map((row, at) => {
    const name = button("button.name", () => openDetail({ view, rows, at, place }, name), row.student.name);
    return name;
  });
  const showAll = () => showStudents({ subset: { label: group.headline, rows, place } });
  return make(
    "div.group-body",
    make("div", make("h3", "For example, ", make("bdi", rows[0].student.name)), explanation(text)),
    make(
      "div",
      make("h3", "Open a student's source"),
      make("div.names", names),
      button("button.link", showAll, `Show ${rows.length > 1 ? `all ${number(rows.length)} ` : ""}in the grid`),
    ),
  );
}
