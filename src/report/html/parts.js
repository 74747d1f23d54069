// Pieces that several parts of the page show.

// The width that explanations were wrapped to.
const EXPLANATION_WIDTH = 80;

/** @param {Rule} rule */
function ruleName(rule) {
  return make("span.rule-name", rule.name, rule.hidden ? [" ", make("span.tag", "hidden")] : []);
}

/** @param {string} verdict */
function verdictLabel(verdict) {
  const { symbol, words, tone } = markOf(verdict);
  return make(`span.verdict.${tone}`, make("b", symbol), " ", make("span.words", words));
}

/** @param {Row} row */
function standing(row) {
  return [
    verdictLabel(row.didNotLoad && row.status === "failed" ? "not-loaded" : row.status),
    row.student.late && make("span.tag", "late"),
    row.student.trouble && labelled(make("span.tag.warning", "check files"), row.student.trouble),
  ];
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
