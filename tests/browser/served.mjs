// A running `grade serve`, and students who use it in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";

import { GRADE, RIGHT, launchBrowser, writeAll } from "./fixture.mjs";

export { assertAccessible } from "./accessible.mjs";

const COURSE = {
  "course.yaml": "title: Systems 101\n",
  "problems/clamp/problem.yaml": `
title: Clamp a Number
difficulty: easy
topics: [numbers]
examples: [middle]
languages: [python, javascript]
interface: |
  def clamp(value: int, low: int, high: int) -> int
rules:
  - name: Inside
    cases:
      middle: clamp(5, 0, 10) -> 5
  - name: Too Low
    hint: Compare with both bounds.
    cases:
      below: clamp(-4, 0, 10) -> 0
  - name: Too High
    hidden: true
    cases:
      above: clamp(11, 0, 10) -> 10
`,
  "problems/clamp/reference/main.py": RIGHT,
  "problems/clamp/reference/main.js": "export const clamp = (v, low, high) => Math.max(low, Math.min(v, high));\n",
  "problems/clamp/line.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="30">
<path d="M10 15h220M70 5v20M170 5v20" style="stroke: black"/><script>document.documentElement.remove()</script></svg>`,
  "problems/clamp/statement.md": String.raw`Keep $v$ within its bounds, where $l \le h \le 10^9$.

$$\operatorname{clamp}(v) = \begin{cases} l & \text{if } v < l \\ \min(v, h) & \text{otherwise} \end{cases}$$

![A number line](line.svg)

| Value | Result |
|---|--:|
| -4 | 0 |

~~~python
assert clamp(5, 0, 10) == 5  # already inside
~~~
`,
  "problems/double.yaml": "title: Double a Number\nrules: [{name: Doubles, cases: {two: double(2) -> 4}}]\n",
};

const PASSWORD = "violet tram pickle";

let folder, server, browser, url;
let students = 0;

before(async () => {
  folder = mkdtempSync(join(tmpdir(), "grade-served-"));
  writeAll(folder, COURSE);
  server = spawn(GRADE, ["serve", "--listen", "127.0.0.1:0"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await once(createInterface(server.stdout), "line", { signal: AbortSignal.timeout(60_000) });
  url = line.replace("Listening on ", "");
  browser = await launchBrowser();
});

after(async () => {
  await browser?.close();
  if (server?.kill()) await once(server, "exit");
  rmSync(folder, { recursive: true });
});

/** Runs a command in the course's folder, and gives what it prints. */
export const grade = (...words) => execFileSync(GRADE, words, { cwd: folder, stdio: "pipe" }).toString().trim();

/** Runs `use` on a new student's page, and fails if a page meanwhile complains, or asks another host for anything. */
export async function asStudent(path, use, { isStaff = false, ...options } = {}) {
  const login = `s${++students}`;
  const link = grade("users", "add", login, ...(isStaff ? ["--staff"] : []));
  const [contexts, surprises] = [[], []];
  async function openPage() {
    const viewport = { width: 1280, height: 800 };
    const context = await browser.newContext({ baseURL: url, viewport, ...options });
    contexts.push(context);
    context.setDefaultTimeout(20_000);
    context.on("request", (request) => request.url().startsWith(url) || surprises.push(request.url()));
    context.on("console", (line) => /^Failed to load|^Blocked script/.test(line.text()) || surprises.push(line.text()));
    context.on("weberror", (error) => surprises.push(error.error().stack));
    return context.newPage();
  }
  async function newComputer() {
    const page = await openPage();
    await page.goto(path);
    await signIn(page, login);
    return page;
  }
  try {
    const page = await openPage();
    await page.goto(link);
    await page.getByLabel("New password").fill(PASSWORD);
    await click(page, "Save and sign in");
    await page.waitForURL("/");
    await page.goto(path);
    await use(page, { newComputer, login });
  } finally {
    for (const context of contexts) await context.close();
    assert.deepEqual(surprises, []);
  }
}

/** Saves files in the course's folder, and waits for `words` to show that the server has taken them in. */
export async function editCourse(page, files, words) {
  writeAll(folder, files);
  for (let tries = 0; tries < 200 && !(await page.content()).includes(words); tries++) await page.reload();
  await shows(page, words);
}

export const asStaff = (path, use, options) => asStudent(path, use, { ...options, isStaff: true });
export const click = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
export const shows = (page, words) => page.getByText(words).filter({ visible: true }).first().waitFor();
export const saved = (page) => shows(page, "Draft saved");
export const tabs = (page) => page.locator("#file-tabs button").allTextContents();

export async function signIn(page, login) {
  await page.getByLabel("Login").fill(login);
  await page.getByLabel("Password").fill(PASSWORD);
  await click(page, "Sign in");
  await shows(page, "Sign out");
}

export async function code(page) {
  await page.locator(".cm-line").first().waitFor();
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** In place of what the editor holds. */
export async function write(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(text);
  await page.locator("#draft-state", { hasText: /Saving|Not saved/ }).waitFor();
}
