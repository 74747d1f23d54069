// Makes a course and a class in a temporary folder, and has the real binary grade it.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const GRADE = resolve(process.env.GRADE ?? fileURLToPath(new URL("../../target/debug/grade", import.meta.url)));

export const RIGHT = "def clamp(value, low, high):\n    return max(low, min(value, high))\n";
export const NO_LOWER_BOUND = "def clamp(value, low, high):\n    return min(value, high)\n";
export const CRASHES = `def clamp(value, low, high):
    if value > high:
        return high // 0
    return max(value, low)
`;
export const DOUBLE = "def double(n):\n    return 2 * n\n";

const PROBLEMS = {
  "broken/problem.yaml": "rules: [",
  "clamp/problem.yaml": `
title: Clamp a Number
interface: |
  def clamp(value: int, low: int, high: int) -> int
rules:
  - name: Inside
    cases:
      middle: clamp(5, 0, 10) -> 5
  - name: Too Low
    points: 2
    cases:
      below: clamp(-4, 0, 10) -> 0
  - name: Too High
    hidden: true
    cases:
      above: clamp(11, 0, 10) -> 10
`,
  "clamp/reference/main.py": RIGHT,
  // Its reference does not load, which leaves whoever attempts it ungraded.
  "double/problem.yaml": `
title: Double a Number
interface: |
  def double(n: int) -> int
rules:
  - name: Agrees
    points: 0.5
    generate:
      cases: 2
      steps: double(any.int(1, 9))
`,
  "double/reference/main.py": "def double(:\n",
};

/**
 * @param {string} folder
 * @param {Record<string, string>} files
 */
export function writeAll(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/**
 * Returns the address of the class's report.
 * @param {string} folder
 * @param {Record<string, string | Record<string, string>>} handIns Each a file, or a folder of files.
 * @param {string[]} options
 * @param {Record<string, string>} files More problems, or a sheet of marks.
 */
export function gradeClass(folder, handIns, options = [], files = {}) {
  writeAll(folder, files);
  writeAll(join(folder, "problems"), PROBLEMS);
  for (const [name, handIn] of Object.entries(handIns)) {
    if (typeof handIn === "string") writeAll(join(folder, "class"), { [name]: handIn });
    else writeAll(join(folder, "class", name), handIn);
  }
  try {
    execFileSync(GRADE, ["class", "class", "--out", "out", "--problems", "problems", ...options], {
      cwd: folder,
      stdio: "pipe",
    });
  } catch (error) {
    // A class with an ungraded student is not a success, but it has a report.
    if (!existsSync(join(folder, "out/report.html"))) throw error;
  }
  return pathToFileURL(join(folder, "out/report.html")).href;
}

/** @param {string[]} names */
export function findProgram(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`these tests need one of these on PATH: ${names.join(", ")}`);
  return path;
}

export function launchBrowser() {
  const executablePath = findProgram(["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
