// Nothing that a student has typed is lost.

import assert from "node:assert/strict";
import { test } from "node:test";

import { asStudent, assertAccessible, click, code, saved, shows, signIn, write } from "./served.mjs";

const CLAMP = "/problems/clamp";
const SAVING = "**/drafts/python";

const onServer = async (page) => (await (await page.request.get(`/api/v1${CLAMP}/drafts`)).json())[0].files["main.py"];

async function open(context) {
  const page = await context.newPage();
  await page.goto(CLAMP);
  return page;
}

test("a draft survives a reload at once, and is there on another computer", () =>
  asStudent(CLAMP, async (page, { newComputer }) => {
    await write(page, "first = 1");
    await page.reload();
    await saved(page);
    assert.equal(await code(page), "first = 1");
    assert.equal(await code(await newComputer()), "first = 1");
  }));

test("a save that arrives just after the page was written is taken in", () =>
  asStudent(CLAMP, async (page) => {
    await page.route(CLAMP, async (route) => {
      const response = await route.fetch();
      await page.request.put(`/api/v1${CLAMP}/drafts/python`, { data: { revision: 0, files: { "main.py": "late = 1" } } });
      await route.fulfill({ response });
    });
    await page.reload();
    await shows(page, "late = 1");
  }));

test("what is typed with no connection is kept, even if the tab is closed", () =>
  asStudent(CLAMP, async (page) => {
    const context = page.context();
    await context.setOffline(true);
    await write(page, "offline = 1");
    await shows(page, "is kept in this browser only. The server cannot be reached.");
    await page.close();
    await context.setOffline(false);
    const next = await open(context);
    await saved(next);
    assert.deepEqual([await code(next), await onServer(next)], ["offline = 1", "offline = 1"]);
    assert.equal(await next.evaluate(() => localStorage.length), 0);
  }));

test("a save whose answer is lost is no conflict with the next", () =>
  asStudent(CLAMP, async (page) => {
    await page.route(SAVING, (route) => route.fetch().then(() => route.abort()));
    await write(page, "one = 1");
    await shows(page, "cannot be reached");
    await write(page, "two = 2");
    await page.unrouteAll({ behavior: "wait" });
    await saved(page);
    assert.equal(await onServer(page), "two = 2");
  }));

test("a draft waits out a sign-in that has ended", () =>
  asStudent(CLAMP, async (page, { login }) => {
    const other = await open(page.context());
    await click(other, "Sign out");
    await other.getByLabel("Password").waitFor();
    await write(page, "patient = 1");
    await shows(page, "You are signed out.");
    const opened = page.context().waitForEvent("page");
    await page.getByRole("link", { name: `Sign in as ${login}` }).click();
    await signIn(await opened, login);
    await saved(page);
    assert.equal(await onServer(page), "patient = 1");
  }));

for (const [button, kept] of [["Keep this tab's", "here = 1"], ["Keep the other", "there = 1"]]) {
  test(`of two versions, neither is overwritten before "${button}"`, () =>
    asStudent(CLAMP, async (page, { newComputer }) => {
      const other = await newComputer();
      await write(other, "there = 1");
      await saved(other);
      await write(page, "here = 1");
      await shows(page, "also changed in another tab");
      await page.reload();
      await click(page, "Compare and choose");
      assert.deepEqual(await page.locator(".differs").allTextContents(), ["here = 1", "there = 1"]);
      assert.equal(await onServer(page), "there = 1");
      await assertAccessible(page);
      await click(page, button);
      await saved(page);
      assert.deepEqual([await code(page), await onServer(page)], [kept, kept]);
    }));
}

test("a draft that is too large to save says so", () =>
  asStudent(CLAMP, async (page) => {
    const file = (name) => ({ name, mimeType: "text/plain", buffer: Buffer.from("0123456789\n".repeat(800_000)) });
    await page.locator("#chosen-files").setInputFiles([file("a.txt"), file("b.txt")]);
    await shows(page, "the limit is 16 MB");
  }));
