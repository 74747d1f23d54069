// Staff's view of the judge, and a rejudge.

import { test } from "node:test";

import { asStaff, asStudent, assertAccessible, click, shows, write } from "./served.mjs";

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
]) {
  test(`staff follow a rejudge to its end, ${colorScheme} and ${width} wide`, async () => {
    await asStudent("/problems/double", async (page) => {
      await write(page, "import time\ndef double(n):\n    time.sleep(0.3)\n    return 2 * n\n");
      await click(page, "Submit");
      await page.locator('.result[data-mark="done"]').waitFor();
    });
    const rejudge = async (page) => {
      await shows(page, "Nothing is ungraded");
      await page.getByLabel("Problem").selectOption("Double a Number");
      await click(page, "Rejudge");
      await shows(page, "No grade changed");
      await assertAccessible(page);
      for (const [path, words] of [
        ["/staff/judge", "Done"],
        ["/submissions/1", "Earlier results"],
      ]) {
        await page.goto(path);
        await shows(page, words);
        await assertAccessible(page);
      }
    };
    await asStaff("/staff/judge", rejudge, { colorScheme, viewport: { width, height: 800 } });
  });
}
