// Drives report.html in a headless browser. GRADE names the binary that writes it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { CRASHES, DOUBLE, NO_LOWER_BOUND, RIGHT } from "./fixture.mjs";
import { escape, focused, id, names, press, report, texts, visit } from "./visiting.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";
const HOSTILE_NAME = `${MARKUP}\u202e${"w".repeat(150)}`;
const HOSTILE_SOURCE = `# </script><script>alert(1)</script><!-- \u202e\x1b[2J ${"w".repeat(3000)}
def clamp(value, low, high):
\traise ValueError("${MARKUP}")
`;

const clamp = (source) => ({ "clamp.py": source });
const usual = report({
  [id(1)]: clamp(RIGHT),
  [id(2)]: clamp(RIGHT),
  [id(3)]: clamp(NO_LOWER_BOUND),
  [id(4)]: clamp(`# Mine\n${NO_LOWER_BOUND}`),
  [id(5)]: clamp(NO_LOWER_BOUND),
  [id(6)]: clamp(CRASHES),
  [id(7)]: clamp("def clamp(:\n"),
  [id(8)]: {},
});
const hostile = report({ [HOSTILE_NAME]: clamp(HOSTILE_SOURCE), Élève: clamp(RIGHT) });

test("the figures and charts leave out a student who handed nothing in", () =>
  visit(usual, async (page) => {
    assert.deepEqual(await texts(page, "h1"), ["Clamp a Number"]);
    assert.deepEqual(await texts(page, "#figures .value"), ["8", "2", "2.4 / 4", "2.0 / 4", "2"]);
    const bars = await page.locator("button.bin").evaluateAll((all) => all.map((bar) => bar.title));
    assert.deepEqual(bars, [
      "0 points: 1 student",
      "2 points: 3 students",
      "3 points: 1 student",
      "4 points: 2 students",
    ]);
    assert.deepEqual(await texts(page, ".rate .rule-name"), ["Too Low", "Too High hidden", "Inside"]);
    assert.deepEqual(await texts(page, ".rate > b"), ["50%", "83%", "100%"]);
  }));

test("the largest group comes first, and opens to its explanation and its students", () =>
  visit(usual, async (page) => {
    assert.deepEqual(await texts(page, ".group .size"), ["3 students", "1 student", "1 student"]);
    assert.match(await page.textContent(".headline"), /clamp\(-4, 0, 10\) gave -4, not 0/);
    await page.locator("summary").first().press("Enter");
    assert.match(await page.textContent(".group .expected"), /- clamp\(-4, 0, 10\) -> 0/);
    assert.deepEqual(await texts(page, ".group .name"), [id(3), id(4), id(5)]);
    await page.getByRole("button", { name: "Show all 3 in the grid" }).click();
    assert.deepEqual(await names(page), [id(3), id(4), id(5)]);
    await page.locator(".group .name").first().click();
    await page.getByRole("button", { name: "Next student" }).click();
    assert.deepEqual(await texts(page, "#detail-name, #source .line:first-child"), [id(4), "# Mine"]);
  }));

test("search, filters, order and the charts choose the rows", () =>
  visit(usual, async (page) => {
    await page.fill("#search", "ENT-0006");
    assert.deepEqual(await names(page), [id(6)]);
    await page.fill("#search", "nobody");
    assert.deepEqual(await texts(page, "#grid tbody tr, #range"), ["No students match."]);
    await page.click("#figures button");
    assert.deepEqual(await names(page), [id(7), id(8)]);
    assert.deepEqual(await texts(page, "td.standing"), ["✗ not loaded", "– missing"]);
    await page.selectOption("#filter", "failed");
    await page.selectOption("#order", "highest");
    assert.deepEqual(await names(page), [6, 3, 4, 5, 7].map(id));
    await page.locator(".rate", { hasText: "Too High" }).click();
    assert.deepEqual(await names(page), [id(6)]);
    await page.getByRole("button", { name: /2\s+scored\s+4\s+points/ }).click();
    assert.deepEqual(await names(page), [id(1), id(2)]);
    await page.click("#subset");
    assert.equal((await names(page)).length, 8);
  }));

test("the keyboard alone reaches a diff beside the source, and gets its place back", () =>
  visit(usual, async (page) => {
    await press(page, "/");
    await page.keyboard.type("0003");
    await press(page, "Enter", "ArrowRight", "ArrowRight", "Enter");
    const [expected, actual, source] = ["dialog .expected", "dialog .actual", "#source .code"].map((each) =>
      page.locator(each),
    );
    assert.match(await expected.textContent(), /-> 0/);
    assert.match(await actual.textContent(), /-> -4/);
    assert.deepEqual(await texts(page, "#source .line"), NO_LOWER_BOUND.trimEnd().split("\n"));
    const [left, right] = [await actual.boundingBox(), await source.boundingBox()];
    assert.ok(left.x + left.width <= right.x);
    await escape(page);
    assert.equal(await focused(page), `${id(3)}, Too Low: wrong answer`);
    assert.equal(await page.locator('#grid [tabindex="0"]').count(), 1);
    await press(page, "Tab");
    assert.equal(await page.textContent(":focus"), "Copy 1 name");
  }));

test("the line that failed is marked, for that rule only", () =>
  visit(usual, async (page) => {
    await page.getByRole("button", { name: id(6), exact: true }).click();
    assert.deepEqual(await texts(page, "#source .failing"), ["        return high // 0"]);
    assert.equal(await page.getAttribute("#source .failing", "data-number"), "▶ 3");
    await page.locator("#detail-rules button", { hasText: "Inside" }).click();
    assert.deepEqual(await texts(page, ".failing, #verdict .verdict"), ["✓ passed"]);
  }));

test("hostile text stays text, with what is invisible spelt out", () =>
  visit(hostile, async (page) => {
    assert.ok((await names(page)).includes(HOSTILE_NAME.replace("\u202e", "\\u202e")));
    await page.locator("summary").first().click();
    await page.locator(".group .name").click();
    assert.ok((await page.textContent("#verdict")).includes(MARKUP));
    const source = HOSTILE_SOURCE.replace("\u202e\x1b", "\\u202e\\x1b");
    assert.deepEqual(await texts(page, "#source .line"), source.trimEnd().split("\n"));
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script").count(), 2);
    assert.ok(!(await page.innerText("body")).includes("\u202e"));
    await escape(page);
    await page.fill("#search", "eleve");
    assert.deepEqual(await names(page), ["Élève"]);
  }));

test("nothing spills over the edge of a phone", () =>
  visit(
    hostile,
    async (page) => {
      await page.locator("summary").first().click();
      await page.locator(".group .name").click();
      for (const selector of ["html", "dialog", ".panes", "#source"]) {
        assert.ok(await page.locator(selector).evaluate((box) => box.scrollWidth <= box.clientWidth), selector);
      }
    },
    { viewport: { width: 360, height: 700 } },
  ));

test("dark mode is dark, and text has contrast in both modes", async () => {
  const measure = (page) =>
    page.evaluate(() => {
      const luminance = (colour) => {
        const [r, g, b] = colour.match(/\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b;
      };
      const ground = (element) => {
        const colour = getComputedStyle(element).backgroundColor;
        return colour.startsWith("rgba") ? ground(element.parentElement) : luminance(colour);
      };
      const contrasts = [...document.querySelectorAll("h1, p, dd, .verdict, .tag, .link")].map((element) => {
        const pair = [luminance(getComputedStyle(element).color), ground(element)];
        return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
      });
      return { ground: ground(document.body), contrast: Math.min(...contrasts) };
    });
  const light = await visit(usual, measure, { colorScheme: "light" });
  const dark = await visit(usual, measure, { colorScheme: "dark" });
  assert.ok(light.ground > 0.8 && dark.ground < 0.1);
  assert.ok(light.contrast >= 4.5 && dark.contrast >= 4.5);
});

test("with several problems, ungraded is never zero, and each problem can be seen alone", () => {
  const url = report({
    "first_LATE_101_1_clamp.py": RIGHT,
    "second_102_2_clamp.py": NO_LOWER_BOUND,
    "second_102_3_double.py": DOUBLE,
    "third_103_4_work.zip": "not a zip",
  });
  return visit(url, async (page) => {
    assert.deepEqual(await texts(page, "h1"), ["2 problems"]);
    assert.deepEqual(await texts(page, "td.score"), ["4", "–", "0"]);
    assert.deepEqual(await texts(page, "td.standing > *"), [
      "– partly missing",
      "1 missing",
      "late",
      "? ungraded",
      "✗ not loaded",
      "check files",
    ]);
    assert.deepEqual(await texts(page, "#histogram-note"), ["Not counted: 1 ungraded"]);
    await page.selectOption("#order", "lowest");
    assert.deepEqual(await names(page), ["third", "first", "second"]);
    await page.selectOption("#problem", { label: "Clamp a Number" });
    assert.deepEqual(await texts(page, "td.score"), ["0", "2", "4"]);
    assert.equal(await page.locator("th.rule").count(), 3);
  });
});

test("a class of one with no failures says so", () =>
  visit(report({ [id(1)]: clamp(RIGHT) }), async (page) => {
    assert.deepEqual(await texts(page, "#figures .value"), ["1", "1", "4.0 / 4", "4.0 / 4", "0"]);
    assert.deepEqual(await texts(page, "#groups p"), ["No one failed a rule."]);
  }));

test("a class in which nobody attempted anything still has its students", () =>
  visit(report({ [id(1)]: { "work.zip": "not a zip" }, [id(2)]: {} }, ["--shard", "1/2"]), async (page) => {
    assert.deepEqual(await texts(page, "h1"), ["3 problems"]);
    assert.doesNotMatch(await page.innerText("body"), /NaN|undefined|Infinity/);
    await page.getByRole("button", { name: id(1), exact: true }).click();
    assert.match(await page.textContent("#verdict"), /zip/);
  }));

test("a problem whose file cannot be read leaves its students ungraded, and says why", () =>
  visit(report({ [id(1)]: { "broken.py": RIGHT } }), async (page) => {
    assert.deepEqual(await texts(page, "td.score, td.standing"), ["–", "? ungraded"]);
    assert.doesNotMatch(await page.innerText("body"), /NaN|undefined|Infinity/);
    await page.locator("summary").click();
    await page.locator(".group .name").click();
    assert.match(await page.textContent("#verdict"), /grade check/);
  }));

test("a class of 2,000 is drawn a page at a time", () => {
  // Most hand nothing in, as this is about rows and not about grading.
  const students = Array.from({ length: 2000 }, (_, at) => [id(at + 1), at % 10 ? {} : clamp(NO_LOWER_BOUND)]);
  return visit(report(Object.fromEntries(students)), async (page) => {
    assert.deepEqual(await texts(page, "#range"), ["1–25 of 2,000 students"]);
    await page.locator("summary").click();
    await page.locator(".group .name").first().waitFor();
    assert.equal((await names(page)).length, 25);
    assert.ok((await page.locator("*").count()) < 1500);
    await press(page, "/", "Enter", "PageDown");
    assert.equal(await focused(page), id(26));
    await press(page, "ArrowUp");
    assert.equal(await focused(page), id(25));
    await press(page, "Control+End");
    assert.equal(await focused(page), `${id(2000)}, Too High: missing`);
    await page.fill("#search", "1234");
    assert.deepEqual(await names(page), [id(1234)]);
  });
});
