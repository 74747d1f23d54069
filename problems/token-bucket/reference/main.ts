import { readFileSync } from "node:fs";

interface Bucket {
  level: number;
  updated: number;
}

// Buckets count thousandths of a token, so they gain exactly `rate` of them each millisecond.
const SCALE = 1000;

const [settings, ...requests] = readFileSync(0, "utf8").trim().split("\n");
const [capacity, rate] = settings.split(" ").map(Number);
const full = capacity * SCALE;
const buckets = new Map<string, Bucket>();
const output: string[] = [];
let allowed = 0;

for (const request of requests) {
  const [time, client, cost] = request.split(" ");
  const now = Number(time);
  const price = Number(cost) * SCALE;
  const bucket = buckets.get(client) ?? { level: full, updated: now };
  let level = Math.min(full, bucket.level + (now - bucket.updated) * rate);
  const fits = level >= price;
  if (fits) {
    level -= price;
    allowed += 1;
  }
  buckets.set(client, { level, updated: now });
  output.push(`${fits ? "allow" : "deny"} ${Math.floor(level / SCALE)}`);
}

output.push(`allowed ${allowed} of ${requests.length}`);
console.log(output.join("\n"));
