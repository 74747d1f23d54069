// Run once, outside the sandbox. Prints how many megabytes V8 maps for compiled code, whether it uses them or not.
"use strict";

const { existsSync, readFileSync } = require("node:fs");

const MAPS = "/proc/self/maps";
const maps = existsSync(MAPS) ? readFileSync(MAPS, "utf8") : "";
let bytes = 0;
for (const [, start, end] of maps.matchAll(/^(\w+)-(\w+) rwx/gm)) bytes += parseInt(end, 16) - parseInt(start, 16);
process.stdout.write(String(Math.round(bytes / 2 ** 20)));
