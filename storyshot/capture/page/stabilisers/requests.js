// Waits for what scripts fetch. Files that the browser loads by itself are watched from outside the page.
import { endlessSleeps } from "../clock.js";
import { withoutQuery } from "../dom.js";
import { intercept } from "../native.js";

const BODY_READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
/** @type {Set<{url: string}>} */
const open = new Set();

/** @param {string | URL} url @param {Promise<unknown>} answer */
function track(url, answer) {
  const request = { url: URL.parse(url, document.baseURI)?.href ?? `${url}` };
  open.add(request);
  return answer.finally(() => open.delete(request));
}

export const hasOpenRequests = () => open.size > 0;

/** @param {string} url @param {TakeSettings} take */
export const hangs = (url, { hanging }) => hanging.some((pattern) => new RegExp(pattern).test(url));

/** @type {Stabiliser} */
export const requests = {
  name: "requests",

  install() {
    intercept(window, "fetch", (original, self, args) =>
      track(args[0]?.url ?? args[0], Reflect.apply(original, self, args)),
    );
    for (const reader of BODY_READERS) {
      intercept(Response.prototype, reader, (original, response) =>
        track(response.url, original.call(response)),
      );
    }
    /** @type {WeakMap<XMLHttpRequest, string>} */
    const urls = new WeakMap();
    intercept(XMLHttpRequest.prototype, "open", (original, xhr, args) => {
      urls.set(xhr, args[1]);
      return Reflect.apply(original, xhr, args);
    });
    intercept(XMLHttpRequest.prototype, "send", (original, xhr, args) => {
      const ended = new Promise((resolve) => xhr.addEventListener("loadend", resolve, { once: true }));
      Reflect.apply(original, xhr, args);
      void track(urls.get(xhr) ?? "", ended);
    });
  },

  settle(_roots, take) {
    const awaited = [...open].filter(({ url }) => !hangs(url, take));
    return awaited.length > endlessSleeps() ? awaited.map(({ url }) => withoutQuery(url)) : [];
  },
};
