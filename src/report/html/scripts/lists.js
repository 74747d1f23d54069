// Which students an address asks for, and in what order.

const MOST_BARS = 16;

/** @typedef {{label: string, meaning: string, rows: Row[]}} Bin */

/**
 * Students picked out by a chart or a group, and the rule that they were picked for.
 * @typedef {{key: string, label: string, rows: Row[], place?: Place}} Subset
 */

/** @type {[string, {label: string, test: (row: Row) => boolean}][]} */
const NAMED_FILTERS = [
  ["", { label: "Everyone", test: () => true }],
  ["passed", { label: "Passed", test: (row) => row.status === "passed" }],
  ["failed", { label: "Failed", test: (row) => row.status === "failed" }],
  ["attention", { label: "Need attention", test: (row) => !!row.concern }],
  ["unloaded", { label: "Not loaded", test: (row) => row.works.some((work) => work.not_loaded) }],
  ["missing", { label: "Missing", test: (row) => countMissing(row) > 0 }],
  ["ungraded", { label: "Ungraded", test: (row) => row.status === "ungraded" }],
  ["unmarked", { label: "To be marked", test: isUnmarked }],
  ["overridden", { label: "Overridden", test: isOverridden }],
  ["late", { label: "Late", test: (row) => !!row.student.late }],
];
const FILTERS = new Map(NAMED_FILTERS);

/**
 * Letters that Unicode does not split into a plain letter and an accent.
 * @type {Record<string, string | undefined>}
 */
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ə: "e", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

/**
 * The words of `text`, without case, accents or apostrophes.
 * @param {string} text
 */
function plainWords(text) {
  const letters = text.replace(/['‘’ʻʼ`´]/g, "").normalize("NFKD");
  const bare = letters.toLowerCase().replace(/[\p{M}\p{Cf}]/gu, "");
  return bare.replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter).split(/[\s\p{P}]+/u);
}

const SEARCHED = new Map(
  DATA.students.map((each) => [each, [each.name, each.id, each.email].map((fact) => plainWords(fact ?? "").join(""))]),
);
const ALPHABET = new Intl.Collator("en", { numeric: true });

/**
 * @param {Row[]} rows
 * @param {string} search
 */
function matching(rows, search) {
  const words = plainWords(search);
  return rows.filter((row) => words.every((word) => SEARCHED.get(row.student)?.some((fact) => fact.includes(word))));
}

/**
 * Those whom the address asks for, before any search.
 * @param {View} view
 * @param {Address} address
 */
function listOf(view, address) {
  const test = FILTERS.get(address.show)?.test ?? (() => true);
  const rows = (subsetOf(view, address.only) ?? view).rows.filter(test);
  rows.sort((a, b) => ALPHABET.compare(a.student.name, b.student.name));
  if (address.order === "lowest" || address.order === "highest") {
    const sign = address.order === "lowest" ? 1 : -1;
    rows.sort((a, b) => sign * ((a.score ?? 0) - (b.score ?? 0)));
    // The ungraded come last either way: they have no score, not a low one.
    rows.sort((a, b) => Number(a.score === null) - Number(b.score === null));
  }
  return rows;
}

/**
 * @param {View} view
 * @param {string} key
 */
function subsetOf(view, key) {
  if (!key) return undefined;
  const subsets = [
    ...binsOf(view).bins.map(binSubset),
    ...inView(view, DATA.rates).map((rate) => rateSubset(view, rate)),
    ...inView(view, DATA.groups).map((group) => groupSubset(view, group)),
  ];
  return subsets.find((subset) => subset.key === key);
}

/**
 * @template {{problem: number}} T
 * @param {View} view
 * @param {T[]} items
 */
function inView(view, items) {
  return items.filter((item) => view.problems.includes(item.problem));
}

/**
 * @param {Bin} bin
 * @returns {Subset}
 */
function binSubset({ meaning, rows }) {
  return { key: `scored ${meaning}`, label: `Scored ${meaning}`, rows };
}

/**
 * @param {View} view
 * @param {Rate} rate
 * @returns {Subset}
 */
function rateSubset(view, rate) {
  const rows = rate.failed.map((student) => view.rows[student]);
  return { key: `failed ${keyOf(rate)}`, label: `Failed ${ruleAt(rate).name}`, rows, place: rate };
}

/**
 * @param {View} view
 * @param {Group} group
 * @returns {Subset & {place: Place}}
 */
function groupSubset(view, group) {
  const rows = group.students.map((student) => view.rows[student]);
  // What keeps a submission from loading explains each of its rules, so the first will do.
  const place = { problem: group.problem, rule: group.rule ?? 0 };
  return { key: `like ${rows[0].student.name} on ${keyOf(place)}`, label: group.headline, rows, place };
}

/**
 * A bin for each score if they are few and whole. Otherwise one for each tenth, and one for full marks.
 * @param {View} view
 */
function binsOf({ rows, maxScore }) {
  const isExact = maxScore < MOST_BARS && [maxScore, ...rows.map((row) => row.score ?? 0)].every(Number.isInteger);
  const last = isExact ? maxScore : 10;
  /** @type {Bin[]} */
  const bins = Array.from({ length: last + 1 }, (_, at) => {
    if (isExact) return { label: String(at), meaning: count(at, "point"), rows: [] };
    return { label: String(10 * at), meaning: at < last ? `${10 * at}% to under ${10 * at + 10}%` : "100%", rows: [] };
  });
  for (const row of rows) {
    const score = row.status === "missing" ? null : row.score;
    // Nudged, so that a float just under a boundary counts as on it.
    if (score !== null) bins[maxScore && Math.min(last, Math.floor((last * score) / maxScore + 1e-9))].rows.push(row);
  }
  return { bins, unit: isExact ? "Points" : "Percent of full marks, rounded down to a ten" };
}
