const fs = require("node:fs");

function tally(log) {
  const byPath = new Map();
  let skipped = 0;
  for (const line of log.split("\n").filter((text) => text.trim())) {
    const [, path, status, time, ...rest] = line.trim().split(/\s+/);
    if (rest.length > 0 || !/^\d+$/.test(status) || !/^\d+$/.test(time)) {
      skipped += 1;
      continue;
    }
    const traffic = byPath.get(path) ?? { path, requests: 0, errors: 0, slowest: 0 };
    traffic.requests += 1;
    if (Number(status) >= 400) traffic.errors += 1;
    traffic.slowest = Math.max(traffic.slowest, Number(time));
    byPath.set(path, traffic);
  }
  return { rows: [...byPath.values()], skipped };
}

function field(text) {
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function main(args) {
  if (args.length !== 2) {
    console.error("Usage: main.js LOG REPORT");
    return 2;
  }
  let log;
  try {
    log = fs.readFileSync(args[0], "utf8");
  } catch {
    console.error(`Cannot read ${args[0]}`);
    return 1;
  }
  const { rows, skipped } = tally(log);
  rows.sort((a, b) => b.requests - a.requests || (a.path < b.path ? -1 : 1));
  const lines = rows.map((row) => `${field(row.path)},${row.requests},${row.errors},${row.slowest}\n`);
  fs.writeFileSync(args[1], `path,requests,errors,slowest_ms\n${lines.join("")}`);
  console.log(`${rows.reduce((sum, row) => sum + row.requests, 0)} requests, ${skipped} skipped`);
  return 0;
}

process.exitCode = main(process.argv.slice(2));
