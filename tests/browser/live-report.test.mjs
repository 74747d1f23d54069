// Staff's live class report, its downloads and the student view, in Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { asStaff, asStudent, assertAccessible, click, shows, write } from "./served.mjs";

const CLAMP = "/problems/clamp";

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
]) {
  const options = { colorScheme, viewport: { width, height: 800 } };

  test(`staff read the report and fill a gradebook, ${colorScheme} and ${width} wide`, async () => {
    let student;
    await asStudent(CLAMP, async (page, { login }) => {
      student = login;
      await write(page, "def clamp(value, low, high):\n    return min(value, high)  # walrus\n");
      await click(page, "Submit");
      await shows(page, "2 of 3 rules passed");
    });
    const visit = async (page) => {
      await assertAccessible(page);
      await click(page, "Open the report");
      await shows(page, "What went wrong");
      await assertAccessible(page);
      await page.evaluate((login) => (location.hash = `student=${login}`), student);
      await shows(page, "walrus");
      await click(page, "Close");
      await page.getByRole("link", { name: "Downloads and other reports" }).click();
      await click(page, "Fill a Canvas or Moodle gradebook");
      const buffer = Buffer.from(`Student,ID,SIS Login ID,Lab\nPoints Possible,,,3\nOne,11,${student},\n`);
      await page.getByLabel("Canvas export").setInputFiles({ name: "export.csv", mimeType: "text/csv", buffer });
      await page.getByLabel("Title of the column").fill("Lab");
      await click(page, "Fill");
      await shows(page, "1 grade filled in");
      await assertAccessible(page);
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download the").click()]);
      assert.match(readFileSync(await download.path(), "utf8"), /,2\s*$/);
    };
    await asStaff("/staff/reports", visit, options);
  });

  test(`staff enter and leave the student view, ${colorScheme} and ${width} wide`, () => {
    const visit = async (page) => {
      await click(page, "Student view");
      await shows(page, "You see only what students see");
      await page.locator(".cm-line").first().waitFor();
      assert.equal(await page.getByRole("link", { name: "Reports" }).count(), 0);
      await assertAccessible(page);
      await click(page, "Leave the student view");
      await page.getByRole("link", { name: "Reports" }).waitFor();
      assert.equal(new URL(page.url()).pathname, CLAMP);
    };
    return asStaff(CLAMP, visit, options);
  });
}
