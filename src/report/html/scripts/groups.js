// Students who made the same mistake.

const FIRST_GROUPS = 6;
const MOST_NAMES = 12;

/** @param {View} view */
function drawGroups(view) {
  const groups = inView(view, DATA.groups);
  fill(byId("groups"), !groups.length && make("p.empty", "No one failed a rule."));
  listInSteps(byId("groups"), groups, (group) => groupItem(view, group), { first: FIRST_GROUPS, noun: "other group" });
}

/**
 * @param {View} view
 * @param {Group} group
 */
function groupItem(view, group) {
  const { rows, place } = groupSubset(view, group);
  const where = make(
    "span.where",
    verdictLabel(lookOf(cellAt(rows[0].student, place).verdict)),
    view.problems.length > 1 && make("span", DATA.problems[group.problem].title),
    group.rule === null ? make("span", "Every rule") : ruleName(ruleAt(place)),
    group.other_rules.length > 0 && make("span", `and ${count(group.other_rules.length, "other rule")}`),
  );
  const summary = make(
    "summary",
    make("span.size", make("b", number(rows.length)), rows.length === 1 ? " student" : " students"),
    make("span.what", make("span.headline", group.headline), where),
  );
  const item = make("details.group", summary);
  item.addEventListener("toggle", () => item.append(groupBody(view, group)), { once: true });
  return item;
}

/**
 * @param {View} view
 * @param {Group} group
 */
function groupBody(view, group) {
  const { key, rows, place } = groupSubset(view, group);
  const example = rows[0].student;
  const text = DATA.explanations[cellAt(example, place).explanation ?? -1] ?? group.headline;
  const others = group.other_rules.map((rule) => DATA.problems[group.problem].rules[rule].name);
  const names = rows.slice(0, MOST_NAMES).map(({ student }) => {
    const open = () => {
      name.focus();
      go({ show: "", search: "", only: key, student: student.name });
    };
    const name = button("button.name", open, nameOf(student.name));
    return name;
  });
  const showAll = () => showStudents({ only: key });
  const all = rows.length > 1 ? `all ${number(rows.length)} ` : "";
  return make(
    "div.group-body",
    make(
      "div",
      make("h3", "For example, ", nameOf(example.name)),
      explanation(text),
      others.length > 0 && make("p.others", `Most of this group also fail: ${others.join(", ")}`),
    ),
    make(
      "div",
      make("h3", "Open a student's source"),
      make("div.names", names),
      make("p.actions", button("button.link", showAll, `Show ${all}in the grid`), copyButtons(rows)),
    ),
  );
}
