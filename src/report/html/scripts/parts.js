// Pieces that several parts of the page show.

// The width that explanations were wrapped to.
const EXPLANATION_WIDTH = 80;
const MORE_ITEMS = 50;

/** @param {Rule} rule */
function ruleName(rule) {
  return make("span.rule-name", rule.name, rule.hidden ? [" ", make("span.tag", "hidden")] : []);
}

/** @typedef {{symbol: string, tone: string, words: string}} Look */

/** @type {Record<string, {symbol: string, tone: string, words?: string} | undefined>} */
const LOOKS = {
  passed: { symbol: "✓", tone: "good" },
  missing: { symbol: "–", tone: "quiet" },
  "partly-missing": { symbol: "–", tone: "quiet" },
  "not-run": { symbol: "–", tone: "quiet" },
  ungraded: { symbol: "?", tone: "warning" },
  unmarked: { symbol: "…", tone: "staff", words: "to be marked" },
};

/**
 * @param {string} verdict Or a status, or a concern.
 * @returns {Look}
 */
function lookOf(verdict) {
  return { symbol: "✗", tone: "bad", words: verdict.replace("-", " "), ...LOOKS[verdict] };
}

/**
 * Points that staff gave are shown as points.
 * @param {Student} student
 * @param {Place} place
 * @returns {Look}
 */
function lookAt(student, place) {
  const { verdict, score, overridden } = cellAt(student, place);
  if (overridden) return { symbol: `${number(score ?? 0)}*`, tone: "staff", words: "overridden" };
  if (verdict === "marked") return { symbol: number(score ?? 0), tone: "staff", words: "marked" };
  return lookOf(student.results[place.problem]?.status === "missing" ? "missing" : verdict);
}

/** @param {Look} look */
function verdictLabel({ symbol, words, tone }) {
  return make(`span.verdict.${tone}`, make("b", symbol), " ", make("span.words", words));
}

/** @param {Row} row */
function standing(row) {
  const { concern, status, student } = row;
  let verdict = concern && concern !== "check-files" ? concern : status;
  if (verdict === "passed" && isUnmarked(row)) verdict = "unmarked";
  return [
    verdictLabel(lookOf(verdict)),
    verdict !== "missing" && countMissing(row) > 0 && make("span.tag", `${countMissing(row)} missing`),
    verdict !== "unmarked" && isUnmarked(row) && make("span.tag", "to be marked"),
    isOverridden(row) && make("span.tag", "overridden"),
    student.late && make("span.tag", "late"),
    student.dropped && make("span.tag", "dropped"),
    student.trouble && Object.assign(make("span.tag.warning", "check files"), { title: visible(student.trouble) }),
  ];
}

/**
 * Buttons that copy these students' names, and their emails if the class has any.
 * @param {Row[]} rows
 */
function copyButtons(rows) {
  const names = rows.map((row) => row.student.name);
  const emails = rows.flatMap((row) => row.student.email ?? []);
  return [copyButton("name", names), copyButton("email", emails)];
}

/**
 * @param {string} noun
 * @param {string[]} lines
 */
function copyButton(noun, lines) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(lines.map(visible).join("\n"));
      fill(element, `Copied ${count(lines.length, noun)}`);
    } catch {
      fill(element, "The browser does not allow copying here");
    }
  };
  const element = button("button.link", copy, `Copy ${count(lines.length, noun)}`);
  element.setAttribute("aria-live", "polite");
  return lines.length > 0 && element;
}

/** @param {string} text As `failure.rs` lays it out. */
function explanation(text) {
  let [side, previous] = ["", ""];
  const lines = text.trimEnd().split("\n");
  const shown = lines.map((line) => {
    if (line.startsWith("  - ")) side = ".expected";
    else if (line.startsWith("  + ")) side = ".actual";
    else if (!continues(previous, line)) side = "";
    previous = line;
    return make(`div${side}`, line);
  });
  return make("div.explanation", shown);
}

/**
 * Whether `line` is the rest of a diff line, which was wrapped because its next word did not fit.
 * @param {string} previous
 * @param {string} line
 */
function continues(previous, line) {
  const word = /^ {4}(\S+)/.exec(line)?.[1];
  return !!word && !/ {2}(expected|yours)$/.test(previous) && previous.length + word.length >= EXPLANATION_WIDTH;
}

/**
 * Adds the first few items to `list`, and a button that adds more.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 * @param {{first: number, noun: string}} options
 */
function listInSteps(list, items, draw, { first, noun }) {
  let shown = 0;
  /** @param {number} amount */
  const extend = (amount) => {
    const added = items.slice(shown, shown + amount).map(draw);
    shown += added.length;
    more.before(...added);
    fill(more, `Show more (${count(items.length - shown, noun)})`).hidden = shown === items.length;
    return added[0];
  };
  const more = button("button.more", () => {
    const next = extend(MORE_ITEMS);
    (next.querySelector("summary") ?? next).focus();
  });
  list.append(more);
  extend(first);
}
