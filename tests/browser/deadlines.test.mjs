// What a student is told of deadlines and attempts.

import assert from "node:assert/strict";
import { test } from "node:test";

import { NO_LOWER_BOUND, RIGHT } from "./fixture.mjs";
import { asStudent, assertAccessible, click, editCourse, shows, write } from "./served.mjs";

const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
const LAB = { title: "Lab 1", problems: ["clamp"], due: inHours(-2), closes: inHours(48), late_penalty: "10%", attempts: 2 };
const COURSE = { assignments: { lab: LAB, later: { problems: ["double"], due: "2999-02-08 23:59Z" } } };

test("a student sees times in their own zone, is asked before a late or last attempt, and sees their grade's sum", () =>
  asStudent(
    "/",
    async (page) => {
      await editCourse(page, { "course.yaml": JSON.stringify(COURSE) }, "Lab 1");
      await shows(page, /Sat, Feb 9, 2999, 8:59\sAM GMT\+9/);
      await shows(page, "2 attempts left");
      await assertAccessible(page);
      await page.getByRole("link", { name: "Clamp a Number" }).click();
      await write(page, NO_LOWER_BOUND);
      await click(page, "Submit");
      await shows(page, "That takes 10% off its score.");
      await click(page, "Cancel");
      assert.deepEqual(await (await page.request.get("/api/v1/submissions")).json(), []);
      for (const [source, asked, left] of [[NO_LOWER_BOUND, "1 day late", 1], [RIGHT, "your last attempt", 0]]) {
        await write(page, source);
        await click(page, "Submit");
        await page.getByRole("dialog").getByText(asked).waitFor();
        await click(page, "Submit");
        await shows(page, `${left} of 2 attempts left`);
      }
      await shows(page, "− 10% of 3");
      await shows(page, "Solved · 2.7/3");
      await assertAccessible(page);
      await click(page, "Submit");
      await shows(page, "You have used all 2 of your attempts");
    },
    { timezoneId: "Asia/Tokyo", locale: "en-US" },
  ));
