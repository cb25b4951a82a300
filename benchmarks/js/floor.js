// What the catalog itself costs: a document for each story file, switching in place, with no settling
// and no shots. The catalogs' own fixed waits are skipped, since a tool can skip them too.
import { writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { job } from "./job.js";

const TIME_LIMIT = 15_000;

// Each runs in every new document. It keeps the id of the last story that ended in `floor.ended`, with
// `floor.failed`, and offers `floor.show(id)` if the catalog can switch in place.
const drivers = {
  storybook: () => {
    let channel;
    let current = new URLSearchParams(location.search).get("id");
    const floor = {
      show(storyId) {
        current = storyId;
        channel.emit("setCurrentStory", { storyId, viewMode: "story" });
      },
    };
    Object.assign(globalThis, { floor, __vitest_browser__: true });
    Object.defineProperty(globalThis, "__STORYBOOK_ADDONS_CHANNEL__", {
      get: () => channel,
      set(value) {
        channel = value;
        channel.on("storyRendered", (id) => Object.assign(floor, { ended: id }));
        for (const event of ["storyMissing", "storyErrored", "storyThrewException"]) {
          channel.on(event, () => Object.assign(floor, { ended: current, failed: true }));
        }
      },
    });
  },

  ladle: () => {
    let current = new URLSearchParams(location.search).get("story");
    const floor = {
      show(id) {
        current = id;
        globalThis.ladleDispatch({ type: "update-story", value: id });
      },
      get ended() {
        if (document.querySelector(".ladle-ring-wrapper")) {
          // React 19 keeps the spinner up for 300 ms unless something renders.
          globalThis.ladleDispatch?.({ type: "update-all", value: {} });
          return undefined;
        }
        const selected = new URLSearchParams(location.search).get("story") === current;
        return selected && document.documentElement.hasAttribute("data-storyloaded") ? current : undefined;
      },
    };
    Object.assign(globalThis, { floor });
  },

  histoire: () => {
    const query = new URLSearchParams(location.search);
    const ended = `${query.get("storyId")}--${query.get("variantId")}`;
    const floor = {};
    Object.assign(globalThis, { floor });
    addEventListener("error", () => Object.assign(floor, { ended, failed: true }));
    addEventListener("unhandledrejection", () => Object.assign(floor, { ended, failed: true }));
    addEventListener("message", ({ data }) => {
      if (data?.type === "__histoire:sandbox-ready") Object.assign(floor, { ended });
    });
  },
};

/** Runs in the page: whether the story rendered in time. */
async function rendered({ id, inPlace, timeLimit }) {
  const { floor } = globalThis;
  const deadline = performance.now() + timeLimit;
  if (inPlace) floor.show(id);
  do await new Promise((resolve) => setTimeout(resolve, 2));
  while (floor.ended !== id && performance.now() < deadline);
  return floor.ended === id && !floor.failed;
}

const files = [...new Set(job.stories.map((story) => story.file))]
  .map((file) => job.stories.filter((story) => story.file === file))
  .sort((one, other) => other.length - one.length);
const withoutA11yAddon = job.kind === "storybook" ? "&globals=a11y.manual:!true" : "";
const counts = { rendered: 0, failed: 0 };

async function work(browser) {
  const page = await browser.newPage();
  await page.addInitScript(drivers[job.kind]);
  while (files.length > 0) {
    let inPlace = false;
    for (const { id, path } of files.shift()) {
      if (!inPlace) await page.goto(job.url + path + withoutA11yAddon, { waitUntil: "commit" });
      // A story that navigates away takes the evaluation with it.
      const ok = await page.evaluate(rendered, { id, inPlace, timeLimit: TIME_LIMIT }).catch(() => false);
      counts[ok ? "rendered" : "failed"] += 1;
      inPlace = ok && job.kind !== "histoire";
    }
  }
}

const browser = await chromium.launch({ executablePath: job.browser });
await Promise.all(Array.from({ length: Math.min(job.workers, files.length) }, () => work(browser)));
await browser.close();
writeFileSync("report.json", JSON.stringify(counts));
