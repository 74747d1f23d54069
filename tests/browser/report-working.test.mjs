// Works through a class with several problems in report.html: links, Back, missing work, marks and groups.

import assert from "node:assert/strict";
import { test } from "node:test";

import { NO_LOWER_BOUND, RIGHT } from "./fixture.mjs";
import { assertAccessible } from "./accessible.mjs";
import { escape, focused, id, names, press, report, texts, visit } from "./visiting.mjs";

const RULES = Array.from({ length: 12 }, (_, n) => `  - {name: Half ${n}, cases: {one: half(${2 * n}) -> ${n}}}`);
const HALF = "def half(n):\n    return n // 2\n";
const OFF_BY_ONE = `${"# A long preamble.\n".repeat(200)}def half(n):\n    return n // 2 + 1\n`;
const crash = (size) => `def half(n):\n    raise ValueError("grew by ${size} bytes")\n`;
const COURSE = {
  "problems/half/problem.yaml": `title: Half
interface: |
  def half(n: int) -> int
rules:
${RULES.join("\n")}
  - {name: Style, manual: true, points: 2}
`,
  "problems/half/reference/main.py": HALF,
  "marks.csv": `student,problem,rule,points,comment
${id(1)},half,Style,1.5,Name it better
${id(2)},clamp,Too Low,1,Nearly
`,
};
const url = report(
  {
    [id(1)]: { "clamp.py": RIGHT, "half.py": HALF },
    [id(2)]: { "clamp.py": NO_LOWER_BOUND, "half.py": OFF_BY_ONE },
    [id(3)]: { "clamp.py": RIGHT, "half.py": OFF_BY_ONE },
    [id(4)]: { "clamp.py": NO_LOWER_BOUND },
    [id(5)]: { "homework.pdf": "%PDF" },
    [id(6)]: { "clamp.py": RIGHT, "half.py": crash(96) },
    [id(7)]: { "clamp.py": RIGHT, "half.py": crash(1024) },
  },
  ["--marks", "marks.csv"],
  COURSE,
);

const open = (page, number) => page.locator("#grid").getByRole("button", { name: id(number), exact: true }).click();
const heading = (page) => texts(page, "#detail-name, #verdict h3");

test("an open student has a link, and Back closes them", async () => {
  const link = await visit(url, async (page) => {
    await page.selectOption("#filter", "failed");
    await open(page, 2);
    await press(page, "n");
    const address = await page.evaluate(() => location.href);
    await page.evaluate(() => history.back());
    await page.locator("dialog").waitFor({ state: "hidden" });
    assert.equal(await focused(page), id(2));
    await page.evaluate(() => history.back());
    await page.getByText("of 7 students").waitFor();
    assert.equal(await page.inputValue("#filter"), "");
    await page.evaluate(() => history.forward());
    await page.getByText("of 5 students").waitFor();
    assert.equal(await page.inputValue("#filter"), "failed");
    return address;
  });
  await visit(link, async (page) => {
    assert.deepEqual(await heading(page), [id(2), "Half 0"]);
    await escape(page);
    assert.equal(await focused(page), id(2));
  });
});

test("a link to what is not there shows the class", () =>
  visit(`${url}#student=nobody&problem=gone&show=constructor&only=%`, async (page) => {
    assert.match(await page.textContent("#unknown"), /nobody/);
    assert.equal((await names(page)).length, 7);
  }));

test("whoever lacks any problem is missing, and the filter outlasts a change of problem", () =>
  visit(url, async (page) => {
    for (const filter of ["attention", "missing"]) {
      await page.selectOption("#filter", filter);
      assert.deepEqual(await names(page), [id(4), id(5)]);
    }
    assert.deepEqual(await texts(page, "td.standing .words"), ["partly missing", "missing"]);
    await open(page, 4);
    assert.match(await page.textContent("#verdict"), /Half– missing.*Nothing was handed in for this problem/);
    await press(page, "j");
    assert.match(await page.textContent("#verdict"), /only: homework\.pdf/);
    await escape(page);
    await page.selectOption("#problem", "clamp");
    assert.deepEqual(await names(page), [id(5)]);
  }));

test("Next goes past a search to the next student's first failure, and Escape keeps the place", () =>
  visit(url, async (page) => {
    await page.fill("#search", "0002");
    await open(page, 2);
    assert.deepEqual(await heading(page), [id(2), "Too Low"]);
    await press(page, "n", "n", "j");
    assert.deepEqual(await heading(page), [id(3), "Half 0"]);
    assert.deepEqual(await texts(page, "#source .called"), ["def half(n):"]);
    await escape(page);
    assert.equal(await focused(page), id(3));
  }));

test("on a phone, the marked line is near its explanation", () =>
  visit(
    `${url}#student=${id(3)}`,
    async (page) => assert.ok((await page.locator("#excerpt .called").boundingBox()).y < 700),
    { viewport: { width: 390, height: 700 } },
  ));

test("one mistake is one group, whatever rules it breaks and figures it gives", () =>
  visit(`${url}#problem=half`, async (page) => {
    assert.deepEqual(await texts(page, ".group .size"), ["2 students", "2 students"]);
    assert.match(await page.textContent(".where"), /Half 0and 11 other rules/);
    await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
    await page.locator("summary").first().click();
    await page.getByRole("button", { name: "Copy 2 names" }).click();
    assert.equal(await page.evaluate(() => window.copied), `${id(2)}\n${id(3)}`);
  }));

test("two mistakes are two groups, though most students made both", () => {
  const noUpperBound = "def clamp(value, low, high):\n    return max(value, low)\n";
  const neither = "def clamp(value, low, high):\n    return value\n";
  const sources = [NO_LOWER_BOUND, noUpperBound, neither, neither, neither];
  const handIns = Object.fromEntries(sources.map((source, at) => [id(at + 1), { "clamp.py": source }]));
  return visit(report(handIns), async (page) => {
    assert.deepEqual(await texts(page, ".group .size"), ["4 students", "4 students"]);
    assert.deepEqual(await texts(page, ".group .rule-name"), ["Too Low", "Too High hidden"]);
  });
});

test("marks, comments and overrides are shown, and so is who is still to be marked", () =>
  visit(url, async (page) => {
    await page.getByRole("button", { name: `${id(1)}, Style: marked` }).click();
    assert.match(await page.textContent("#verdict"), /1\.5 of 2 points.*Name it better/);
    await escape(page);
    await page.getByRole("button", { name: `${id(2)}, Too Low: overridden` }).click();
    assert.match(await page.textContent("#verdict"), /from 0 to 1\..*Nearly/);
    await escape(page);
    await page.getByRole("button", { name: "Show the 4 students to be marked" }).click();
    assert.deepEqual(await names(page), [2, 3, 6, 7].map(id));
    await open(page, 3);
    assert.deepEqual(await heading(page), [id(3), "Style"]);
  }));

test("names are found and sorted as they are spoken", () => {
  const people = ["Zed Test", "Łukasz Test", "Søren Test", "Ann D’Angelo-Test", "Émile Test", "نام\u200cآزمون"];
  const handIns = Object.fromEntries(people.map((name) => [name, { "clamp.py": RIGHT }]));
  return visit(report(handIns), async (page) => {
    assert.deepEqual(await names(page), [3, 4, 1, 2, 0, 5].map((at) => people[at]));
    for (const [search, at] of Object.entries({ lukasz: 1, soren: 2, "d'angelo": 3, "test, emile": 4 })) {
      await page.fill("#search", search);
      assert.deepEqual(await names(page), [people[at]]);
    }
  });
});

test("headings stay as the grid scrolls, and the names stay on top", () =>
  visit(
    url,
    async (page) => {
      const corner = await page.locator("#scroller").evaluate((box) => {
        box.scrollIntoView();
        box.scrollTo(400, 100);
        const { x, bottom } = box.querySelector("thead th.student").getBoundingClientRect();
        return [box.scrollLeft, box.scrollTop, document.elementFromPoint(x + 20, bottom - 10).textContent];
      });
      assert.deepEqual(corner, [400, 100, "Student"]);
    },
    { viewport: { width: 390, height: 450 } },
  ));

test("printing gives every row", () => {
  const handIns = Array.from({ length: 30 }, (_, at) => [id(at), at ? {} : { "clamp.py": RIGHT }]);
  return visit(report(Object.fromEntries(handIns)), async (page) => {
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.equal((await names(page)).length, 30);
  });
});

for (const [colorScheme, width] of Object.entries({ light: 1280, dark: 390 })) {
  test(`axe finds nothing wrong, in ${colorScheme} at ${width} px`, () =>
    visit(
      url,
      async (page) => {
        await page.locator("summary").first().click();
        await assertAccessible(page);
        await open(page, 2);
        await assertAccessible(page);
      },
      { colorScheme, viewport: { width, height: 800 } },
    ));
}
