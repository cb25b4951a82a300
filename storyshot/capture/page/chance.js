// Math.random and crypto give the same sequence in every render.
import { intercept } from "./native.js";

// Importing and rendering draw on different sequences, so that an id made in one never repeats in the other.
const IMPORT_SEED = 0x1f2e3d4c;
const RENDER_SEED = 0x5707_5407;
let state = IMPORT_SEED;

/** A Weyl sequence through MurmurHash3's finaliser. */
function next32() {
  state = (state + 0x9e3779b9) | 0;
  let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

export function reseed() {
  state = RENDER_SEED;
}

export function installChance() {
  Math.random = () => (next32() * 2 ** 21 + (next32() >>> 11)) / 2 ** 53;
  intercept(Crypto.prototype, "getRandomValues", (original, self, [array]) => {
    original.call(self, array);
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let index = 0; index < bytes.length; index++) bytes[index] = next32();
    return array;
  });
  intercept(Crypto.prototype, "randomUUID", () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => (next32() & 15).toString(16)),
  );
}
