// Times the Node comparators from two file names to a verdict, leaving out Node's start-up.
// Usage: node comparing.js BEFORE AFTER THRESHOLD REPEATS
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { findBinary } from "odiff-bin/binary.js";
import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

const [beforeFile, afterFile] = process.argv.slice(2);
const [threshold, repeats] = process.argv.slice(4).map(Number);
const odiff = findBinary();
const ODIFF_DIFFERENT = 22;

const comparators = {
  pixelmatch() {
    const [before, after] = [beforeFile, afterFile].map((file) => PNG.sync.read(readFileSync(file)));
    const options = { threshold, includeAA: true };
    return pixelmatch(before.data, after.data, null, before.width, before.height, options);
  },
  odiff() {
    // Its server mode always writes a diff image, so the program is started each time.
    const options = [`--threshold=${threshold}`, "--parsable-stdout"];
    const { status, stdout, stderr } = spawnSync(odiff, [beforeFile, afterFile, ...options]);
    if (status !== ODIFF_DIFFERENT) throw new Error(`odiff exited with ${status}: ${stderr}`);
    return Number.parseInt(stdout, 10);
  },
};

const timings = {};
for (const [name, compare] of Object.entries(comparators)) {
  const pixels = compare();
  const seconds = [];
  while (seconds.length < repeats) {
    const start = performance.now();
    compare();
    seconds.push((performance.now() - start) / 1000);
  }
  timings[name] = { pixels, seconds };
}
console.log(JSON.stringify(timings));
