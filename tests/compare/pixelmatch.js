// Runs npm's pixelmatch on the cases read from stdin and prints each one's count and diff image.
import { json } from "node:stream/consumers";
import pixelmatch from "pixelmatch";

const bytes = (base64) => new Uint8Array(Buffer.from(base64, "base64"));

const answers = (await json(process.stdin)).map(({ before, after, ignored, width, height, options }) => {
  const image = Buffer.alloc(width * height * 4);
  const ignoreMask = bytes(ignored);
  const count = pixelmatch(bytes(before), bytes(after), image, width, height, { ...options, ignoreMask });
  return { count, image: image.toString("base64") };
});
console.log(JSON.stringify(answers));
