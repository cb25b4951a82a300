import { readFileSync } from "node:fs";

/**
 * @typedef {object} Story
 * @property {string} id
 * @property {string} file
 * @property {string} path The page that shows the story alone, relative to the job's URL.
 */

/**
 * What the harness asks for, left in the working directory.
 * @type {{url: string, kind: "storybook" | "ladle" | "histoire", stories: Story[], browser: string,
 *   workers: number, folder: string}}
 */
export const job = JSON.parse(readFileSync("job.json", "utf8"));
