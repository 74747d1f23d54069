// Drives report.html in the system's Firefox, with Puppeteer: Playwright sends a command that Firefox ESR lacks.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import puppeteer from "puppeteer-core";

import { assertAccessible } from "./accessible.mjs";
import { NO_LOWER_BOUND, RIGHT, findProgram, gradeClass } from "./fixture.mjs";

const HALF = "def half(n):\n    return n // 2\n";
const folder = mkdtempSync(join(tmpdir(), "grade-firefox-"));
const handIns = {
  s1: { "clamp.py": RIGHT, "half.py": HALF },
  s2: { "clamp.py": NO_LOWER_BOUND, "half.py": HALF },
  s3: { "clamp.py": RIGHT },
  s4: { "homework.pdf": "%PDF" },
};
const url = gradeClass(folder, handIns, [], {
  "problems/half/problem.yaml": `title: Half
interface: |
  def half(n: int) -> int
rules:
  - {name: Even, cases: {one: half(4) -> 2}}
`,
  "problems/half/reference/main.py": HALF,
});
const browser = await puppeteer.launch({ browser: "firefox", executablePath: findProgram(["firefox-esr", "firefox"]) });

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function visit(address) {
  const page = await browser.newPage();
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(address);
  return page;
}

const texts = (page, selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);
const closed = (page) => page.waitForSelector("dialog:not([open])");

test("an open student has a link, and Back closes them", async () => {
  const page = await visit(url);
  await page.select("#filter", "failed");
  await page.click('#grid [aria-label="s2"]');
  const link = await page.evaluate(() => location.href);
  await page.evaluate(() => history.back());
  await closed(page);
  assert.equal(await focused(page), "s2");
  await page.evaluate(() => history.back());
  await page.waitForSelector('#grid [aria-label="s1"]');
  assert.deepEqual(await texts(page, "#filter :checked"), ["Everyone (4)"]);

  const linked = await visit(link);
  assert.deepEqual(await texts(linked, "#detail-name, #verdict h3"), ["s2", "Too Low"]);
  await linked.keyboard.press("j");
  await linked.keyboard.press("Escape");
  await closed(linked);
  assert.equal(await focused(linked), "s3");
});

test("whoever lacks any problem is missing, and axe finds nothing wrong", async () => {
  const page = await visit(`${url}#show=missing`);
  assert.deepEqual(await texts(page, "#grid tbody th"), ["s3", "s4"]);
  await assertAccessible(page);
  await page.click('#grid [aria-label="s4"]');
  assert.match((await texts(page, "#verdict"))[0], /only: homework\.pdf/);
  await assertAccessible(page);
});
