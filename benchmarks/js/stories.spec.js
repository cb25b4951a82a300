// The loop that teams write by hand: a test for each story.
import { expect, test } from "@playwright/test";
import { job } from "./job.js";

for (const [number, story] of job.stories.entries()) {
  test(story.id, async ({ page }) => {
    await page.goto(story.path);
    await expect(page).toHaveScreenshot(`${number}.png`, { fullPage: true });
  });
}
