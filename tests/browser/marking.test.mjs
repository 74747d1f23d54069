// Staff mark from student to student, and give an extension.

import assert from "node:assert/strict";
import { test } from "node:test";

import { RIGHT } from "./fixture.mjs";
import { asStaff, assertAccessible, click, code, editCourse, grade, shows } from "./served.mjs";

const COURSE = {
  "problems/essay.yaml": `
title: Clamp, With Style
rules:
  - {name: Inside, cases: {middle: "clamp(5, 0, 10) -> 5"}}
  - {name: Style, manual: true, points: 2}
`,
  "course.yaml": "time_zone: Europe/Berlin\nassignments: {lab: {problems: [essay, double], due: 2998-01-01}}\n",
};

async function handIn(page, login) {
  grade("users", "add", login);
  const headers = { Authorization: `Bearer ${grade("users", "token", login)}` };
  const data = { problem: "essay", files: { "main.py": `# by ${login}\n${RIGHT}` } };
  const { id } = await (await page.request.post("/api/v1/submissions", { headers, data })).json();
  await page.request.get(`/api/v1/submissions/${id}?wait=60`);
}

async function mark(page, points) {
  await page.getByRole("group", { name: "Style" }).getByLabel("Points").fill(points);
  await click(page, "Save and next");
}

async function markAndExtend(page) {
  await editCourse(page, COURSE, "Assignment");
  for (const login of ["pupil-a", "pupil-b"]) await handIn(page, login);
  await page.reload();
  await assertAccessible(page);

  await page.getByRole("link", { name: "Mark the unmarked" }).click();
  assert.match(await code(page), /by pupil-a/);
  const comment = page.getByRole("group", { name: "Style" }).getByLabel("Comment");
  await comment.fill("Clear names.\nNo tests.");
  await mark(page, "3");
  await shows(page, "worth 2 at most");
  assert.equal(await comment.inputValue(), "Clear names.\nNo tests.");
  await assertAccessible(page);
  await mark(page, "1,5");
  await shows(page, "by pupil-b");
  await mark(page, "2");
  await shows(page, "no further student");
  assert.deepEqual(await page.locator("tbody strong").allTextContents(), ["2.5", "3"]);

  await page.getByLabel("Tick all").check();
  await click(page, "Extend for those ticked");
  await page.getByLabel("New deadline").fill("2998-01-05 12:00");
  await click(page, "Extend");
  await shows(page, "Extended for 2 students");
  await shows(page, /11:00.AM UTC/);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  for (const path of ["extensions", "gradebook", "gradebook/pupil-a", "marking/double/pupil-a", "changes"]) {
    await page.goto(`/staff/${path}`);
    await assertAccessible(page);
  }
  await shows(page, "Clear names.");
}

test("staff mark two students and give them an extension", () =>
  asStaff("/staff/gradebook", markAndExtend, { timezoneId: "UTC", locale: "en-US" }));
