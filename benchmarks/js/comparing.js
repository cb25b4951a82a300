// Times the Node comparators from two file names to a verdict, leaving out their start-up.
// Usage: node comparing.js BEFORE AFTER THRESHOLD REPEATS
import { readFileSync } from "node:fs";
import { ODiffServer } from "odiff-bin";
import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

const [beforeFile, afterFile] = process.argv.slice(2);
const [threshold, repeats] = process.argv.slice(4).map(Number);
const odiff = new ODiffServer();

const comparators = {
  pixelmatch() {
    const [before, after] = [beforeFile, afterFile].map((file) => PNG.sync.read(readFileSync(file)));
    const options = { threshold, includeAA: true };
    return pixelmatch(before.data, after.data, null, before.width, before.height, options);
  },
  async odiff() {
    // Without an output file it draws no diff image, like the others here.
    return (await odiff.compare(beforeFile, afterFile, undefined, { threshold })).diffCount ?? 0;
  },
};

const timings = {};
for (const [name, compare] of Object.entries(comparators)) {
  const pixels = await compare();
  const seconds = [];
  while (seconds.length < repeats) {
    const start = performance.now();
    await compare();
    seconds.push((performance.now() - start) / 1000);
  }
  timings[name] = { pixels, seconds };
}
odiff.stop();
console.log(JSON.stringify(timings));
