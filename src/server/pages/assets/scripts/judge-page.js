// `/staff/judge` and a rejudge's page: keeps each part that is marked `data-live` up to date.

import { parse } from "./dom.js";
import { localiseTimes } from "./times.js";

const PAUSE_MS = 2000;

async function refresh() {
  const response = await fetch(location.href);
  const fresh = parse(await response.text());
  for (const part of document.querySelectorAll("[data-live]")) {
    const replacement = fresh.getElementById(part.id);
    if (replacement && !part.contains(document.activeElement)) part.replaceWith(replacement);
  }
  localiseTimes();
}

localiseTimes();
while (document.querySelector("[data-live]")) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const isSelecting = getSelection()?.type === "Range";
  // If the server is away, the next turn asks again.
  if (!document.hidden && !isSelecting) await refresh().catch(() => {});
}
