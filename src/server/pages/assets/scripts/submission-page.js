// `/submissions/ID`.

import { Files } from "./code/files.js";
import { byId, notice } from "./dom.js";
import { page } from "./page.js";
import { ResultPanel } from "./result.js";
import { api, delayInWords, messageOf, persist } from "./server.js";
import { localiseTimes } from "./times.js";

localiseTimes();
const files = new Files();
const panel = new ResultPanel(files);
try {
  const work = await persist(
    () => api(`/submissions/${page.submission}/files`),
    (error) => byId("file-view").replaceChildren(notice("warning", ...delayInWords(error))),
  );
  files.show(work, document.querySelector(".result")?.getAttribute("data-entry") ?? "");
  if (panel.isFinal) panel.markErrors(work);
  else await panel.follow(page.submission, work);
} catch (error) {
  byId("file-view").replaceChildren(notice("bad", messageOf(error)));
}
