// From the catalogue to a verdict, and back through the history.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { NO_LOWER_BOUND, RIGHT } from "./fixture.mjs";
import { asStudent, assertAccessible, click, code, saved, shows, tabs, write } from "./served.mjs";

const CLAMP = "/problems/clamp";
const CRASHES = "def clamp(value, low, high):\n    if value < low:\n        return low // 0\n    return value\n";
/** A zip that holds `src/main.py`, which is RIGHT, and `logo.bin`, which is not text. */
const ZIP = readFileSync(new URL("work.zip", import.meta.url));

const choose = (page, name, content) =>
  page.locator("#chosen-files").setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

test("the catalogue's filter is in the address, and Back undoes it", () =>
  asStudent("/", async (page) => {
    await page.getByRole("searchbox").pressSequentially("doub");
    await page.waitForURL("/?search=doub");
    assert.deepEqual(await page.locator("#list .title").allTextContents(), ["Double a Number"]);
    await page.goBack();
    await shows(page, "Clamp a Number");
    assert.equal(await page.getByRole("searchbox").inputValue(), "");
  }));

test("a statement has its code highlighted, its formula laid out, and a drawing that cannot run", () =>
  asStudent(CLAMP, async (page) => {
    assert.equal(await page.locator(".statement .tok-keyword").textContent(), "assert");
    assert.equal(await page.locator("mtd").first().evaluate((cell) => cell.style.textAlign), "left");
    await shows(page, "clamp(5, 0, 10) -> 5");
    assert.equal(await page.locator(".statement img").evaluate((image) => image.naturalWidth), 240);
    await page.goto(await page.locator(".statement img").getAttribute("src"));
    assert.equal(await page.locator("path").count(), 1);
  }));

test("a run explains a wrong answer and does not count, and a submission does", () =>
  asStudent(CLAMP, async (page) => {
    await write(page, NO_LOWER_BOUND);
    await page.keyboard.press("Control+Enter");
    for (const words of ["1 of 3 rules passed", "the hidden rules were not run", "Compare with both bounds."]) {
      await shows(page, words);
    }
    assert.deepEqual(await page.locator(".marked").allTextContents(), ["0", "-4"]);
    await page.reload();
    await shows(page, "1 of 3 rules passed");
    await saved(page);
    assert.equal(await code(page), NO_LOWER_BOUND);
    await write(page, RIGHT);
    await click(page, "Submit");
    await shows(page, "3 of 3 rules passed");
    await shows(page, "Solved");
  }));

test("rules appear as they are judged", () =>
  asStudent(CLAMP, async (page) => {
    await write(page, "import time\ndef clamp(value, low, high):\n    time.sleep(2 * (value < 0))\n    return value\n");
    await click(page, "Run");
    await page.locator(".result:has(.busy) [data-verdict=passed]").waitFor();
  }));

test("an error's line is marked until it is edited, and its frame leads there", () =>
  asStudent(CLAMP, async (page) => {
    await write(page, CRASHES);
    await click(page, "Run");
    assert.equal(await page.locator(".error-line").textContent(), "        return low // 0");
    await click(page, "main.py:3, in clamp");
    await page.keyboard.type("pass;");
    assert.match(await code(page), /^ {8}pass;return low/m);
    assert.equal(await page.locator(".error-line").count(), 0);
    await write(page, "x = 1\ndef clamp(:\n");
    await click(page, "Run");
    assert.equal(await page.locator(".error-line").textContent(), "def clamp(:");
  }));

test("a submission whose answer is lost is handed in once", () =>
  asStudent(CLAMP, async (page) => {
    await write(page, RIGHT);
    await page.route("**/api/v1/submissions", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await page.locator("#submit").dblclick();
    await shows(page, "3 of 3 rules passed");
    assert.equal((await (await page.request.get("/api/v1/submissions")).json()).length, 1);
  }));

test("files are added, renamed and removed, and each language has its own draft", () =>
  asStudent(CLAMP, async (page) => {
    const starter = await code(page);
    for (const [button, name] of [["New file", "notes.txt"], ["Rename", "helper.py"]]) {
      await click(page, button);
      await page.getByLabel("File name").fill(name);
      await page.keyboard.press("Enter");
      await page.locator("#file-tabs").getByText(name).waitFor();
    }
    await write(page, "HELP = 1");
    await page.getByLabel("Language").selectOption("javascript");
    assert.deepEqual(await tabs(page), ["main.js"]);
    await page.goBack();
    await click(page, "helper.py");
    assert.equal(await code(page), "HELP = 1");
    await click(page, "Remove");
    await click(page, "Remove");
    await page.locator("#file-tabs").getByText("helper.py").waitFor({ state: "detached" });
    await write(page, RIGHT);
    await click(page, "Reset to starter");
    await click(page, "Reset");
    await page.getByText("return max").waitFor({ state: "detached" });
    assert.equal(await code(page), starter);
  }));

test("an uploaded package can still import itself by its folder's name", () =>
  asStudent(CLAMP, async (page) => {
    await choose(page, "package.zip", readFileSync(new URL("package.zip", import.meta.url)));
    await click(page, "Replace the draft");
    await shows(page, "Draft saved");
    await page.reload();
    await click(page, "Submit");
    await shows(page, "3 of 3 rules passed");
  }));

test("a zip is unpacked, and a notebook is shown as its cells whatever its outputs weigh", () =>
  asStudent(CLAMP, async (page) => {
    await choose(page, "work.zip", ZIP);
    await click(page, "Replace the draft");
    await click(page, "logo.bin");
    await shows(page, "logo.bin is not text (3 bytes).");
    assert.deepEqual(await tabs(page), ["logo.bin", "src/main.py"]);

    const outputs = [{ output_type: "stream", text: "x".repeat(33 << 20) }];
    const cells = [{ cell_type: "markdown", source: "# Lab" }, { cell_type: "code", source: [CRASHES], outputs }];
    await choose(page, "lab.ipynb", JSON.stringify({ nbformat: 4, metadata: {}, cells }));
    await click(page, "Replace the draft");
    await shows(page, "Cell 2");
    await click(page, "Run");
    assert.equal(await page.locator(".notebook .error-line").textContent(), "        return low // 0");
    await assertAccessible(page);
  }));

test("an earlier submission takes the draft's place only when that is agreed to", () =>
  asStudent(CLAMP, async (page) => {
    await write(page, NO_LOWER_BOUND);
    await click(page, "Submit");
    await shows(page, "2 of 3 rules passed");
    await write(page, RIGHT);
    await saved(page);
    await page.getByRole("link", { name: "Your submissions" }).click();
    await shows(page, "GMT+9");
    await page.locator("#list .title").click();
    assert.equal(await code(page), NO_LOWER_BOUND);
    await page.getByRole("link", { name: "Open in the editor" }).click();
    await click(page, "Cancel");
    assert.equal(await code(page), RIGHT);
    await page.goBack();
    await page.getByRole("link", { name: "Open in the editor" }).click();
    await click(page, "Replace");
    await shows(page, "now a copy");
    assert.equal(await code(page), NO_LOWER_BOUND);
  }, { timezoneId: "Asia/Tokyo", locale: "en-US" }));

test("Tab indents, and after Escape it leaves the editor", () =>
  asStudent(CLAMP, async (page) => {
    await write(page, "x");
    for (const key of ["Tab", "Escape", "Tab"]) await page.keyboard.press(key);
    assert.deepEqual([await code(page), await page.evaluate(() => document.activeElement.id)], ["    x", "run"]);
  }));

for (const [colorScheme, width] of [["light", 1280], ["dark", 1280], ["light", 360], ["dark", 360]]) {
  test(`axe finds nothing, ${colorScheme} and ${width} wide`, () =>
    asStudent(CLAMP, async (page) => {
      await write(page, CRASHES);
      await click(page, "Submit");
      await page.locator(".error-line").waitFor();
      await assertAccessible(page);
      await page.locator(".own-page").click();
      await page.locator(".listing .error-line").waitFor();
      await assertAccessible(page);
      for (const path of ["/", "/submissions", "/account", "/nowhere"]) {
        await page.goto(path);
        await assertAccessible(page);
      }
    }, { colorScheme, viewport: { width, height: 800 } }));
}
