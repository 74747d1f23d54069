// What the tests of report.html share.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";

import { gradeClass, launchBrowser } from "./fixture.mjs";

const folder = mkdtempSync(join(tmpdir(), "grade-report-"));
let browser;

before(async () => {
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export const report = (handIns, options, files) =>
  gradeClass(mkdtempSync(join(folder, "class-")), handIns, options, files);
export const id = (number) => `student-${String(number).padStart(4, "0")}`;

/** Runs `use` on the report, and fails if the page meanwhile asks for anything, complains or alerts. */
export async function visit(url, use, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, ...options });
  const surprises = [];
  page.on("request", (request) => url.startsWith(request.url().split("#")[0]) || surprises.push(request.url()));
  page.on("console", (message) => surprises.push(message.text()));
  page.on("pageerror", (error) => surprises.push(error.stack));
  page.on("dialog", (dialog) => (surprises.push(dialog.message()), dialog.dismiss()));
  try {
    await page.goto(url);
    return await use(page);
  } finally {
    await page.close();
    assert.deepEqual(surprises, []);
  }
}

export const texts = (page, selector) => page.locator(selector).allTextContents();
export const names = (page) => texts(page, "#grid tbody th");
export const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.id);

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function escape(page) {
  await press(page, "Escape");
  await page.locator("dialog").waitFor({ state: "hidden" });
}
