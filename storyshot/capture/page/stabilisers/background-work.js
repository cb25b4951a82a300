// Waits for work that the browser does off the page's thread, which page time must not overtake.
import { intercept, realTimeout } from "../native.js";

// A worker need not answer, so it gets this long and no more.
const WORKER_PATIENCE = 1000;
/** @type {Set<{what: string}>} */
const open = new Set();

/** The browser reports that these requests start, but never that they end. @type {string[]} */
export const sharedWorkerScripts = [];

/** @param {string} what @param {Promise<unknown>} ended */
function track(what, ended) {
  const work = { what };
  open.add(work);
  return ended.finally(() => open.delete(work));
}

/** @param {EventTarget} target @param {string[]} types */
const anyEvent = (target, types) =>
  new Promise((resolve) => {
    for (const type of types) target.addEventListener(type, resolve, { once: true });
  });

/** @type {Stabiliser} */
export const backgroundWork = {
  name: "background work",

  install() {
    window.SharedWorker &&= new Proxy(SharedWorker, {
      construct(target, args, newTarget) {
        sharedWorkerScripts.push(new URL(args[0], document.baseURI).href);
        return Reflect.construct(target, args, newTarget);
      },
    });
    /** @type {[unknown, string[]][]} */
    const promised = [
      [window, ["createImageBitmap"]],
      [Blob.prototype, ["arrayBuffer", "text"]],
      [HTMLImageElement.prototype, ["decode"]],
      [FontFace.prototype, ["load"]],
      [WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]],
      [window.SubtleCrypto?.prototype, ["digest", "encrypt", "decrypt", "importKey", "sign", "verify"]],
      [window.ServiceWorkerContainer?.prototype, ["register"]],
    ];
    for (const [owner, names] of promised) {
      for (const name of names) {
        intercept(owner, name, (original, self, args) =>
          track(`${name}()`, Reflect.apply(original, self, args)),
        );
      }
    }

    /** @type {[unknown, string[], (self: Loose, result: Loose) => Promise<unknown>][]} */
    const evented = [
      [
        FileReader.prototype,
        ["readAsDataURL", "readAsText", "readAsArrayBuffer"],
        (self) => anyEvent(self, ["loadend"]),
      ],
      [IDBFactory.prototype, ["open"], (_, request) => anyEvent(request, ["success", "error", "blocked"])],
      [
        IDBDatabase.prototype,
        ["transaction"],
        (_, transaction) => anyEvent(transaction, ["complete", "abort"]),
      ],
      [
        Worker.prototype,
        ["postMessage"],
        (worker) =>
          Promise.race([
            anyEvent(worker, ["message", "error"]),
            new Promise((end) => realTimeout(end, WORKER_PATIENCE)),
          ]),
      ],
    ];
    for (const [owner, names, ended] of evented) {
      for (const name of names) {
        intercept(owner, name, (original, self, args) => {
          const result = Reflect.apply(original, self, args);
          void track(`${name}()`, ended(self, result));
          return result;
        });
      }
    }
  },

  settle: () => [...open].map(({ what }) => what),
};
