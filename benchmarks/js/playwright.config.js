import { join } from "node:path";
import { defineConfig } from "@playwright/test";
import { job } from "./job.js";

export default defineConfig({
  testMatch: "stories.spec.js",
  fullyParallel: true,
  workers: job.workers,
  outputDir: join(job.folder, "output"),
  snapshotPathTemplate: join(job.folder, "shots", "{arg}{ext}"),
  reporter: [["dot"], ["json", { outputFile: join(job.folder, "report.json") }]],
  use: { baseURL: job.url, launchOptions: { executablePath: job.browser } },
});
