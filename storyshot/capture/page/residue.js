// What a story leaves behind. What can be put back exactly is put back; anything else costs a fresh document.
import { fastForward, someTimer } from "./clock.js";
import { label } from "./dom.js";
import { intercept } from "./native.js";
import { progress } from "./progress.js";
import { hasOpenRequests } from "./stabilisers/requests.js";
import { tasksDone } from "./tasks.js";

const DRAIN_SPAN = 1500;
// Styles that their library keys on the component, and adds again wherever they are missing.
const HARMLESS_IN_HEAD = `script, title, meta, link:not([rel~="stylesheet"]), style[data-emotion], style[data-styled],
  style[sty-id], style[data-css-hash], style[data-primereact-style-id], style[data-jss]`;

const STENCIL_SCOPE = /\.sc-[a-z]+-/;

/** @param {Element} element */
const isHarmless = (element) => element.matches(HARMLESS_IN_HEAD) || STENCIL_SCOPE.test(element.textContent);

/** Set once the context holds something that a new document would inherit. */
let usedLastingStorage = false;

/** @param {Element} element */
const attributesOf = (element) =>
  Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));

/** @param {Element} element */
const rulesOf = (element) => (element.localName === "style" ? element.textContent : "");

/** @param {Storage} storage @param {Record<string, string>} items */
function fill(storage, items) {
  storage.clear();
  for (const [key, value] of Object.entries(items)) storage.setItem(key, value);
}

/** @param {Record<string, string>} storage */
export function startClean(storage) {
  fill(localStorage, storage);
  fill(sessionStorage, {});
  window.name = "";
  history.scrollRestoration = "manual";
  /** @type {Parameters<typeof intercept>[2]} */
  const remember = (original, self, args) => {
    usedLastingStorage = true;
    return Reflect.apply(original, self, args);
  };
  intercept(IDBFactory.prototype, "open", remember);
  intercept(window.CacheStorage?.prototype, "open", remember);
  intercept(window.StorageManager?.prototype, "getDirectory", remember);
  intercept(window.ServiceWorkerContainer?.prototype, "register", remember);
}

export const needsNewContext = () => usedLastingStorage;

/** @param {(element: Element) => boolean} isCatalogs */
export function snapshot(isCatalogs) {
  const tops = [document.documentElement, document.body];
  const children = () =>
    [
      ...document.documentElement.children,
      ...document.body.children,
      ...[...document.head.children].filter((child) => !isHarmless(child)),
    ].filter((child) => !isCatalogs(child));
  const before = {
    attributes: tops.map(attributesOf),
    children: new Map(children().map((child) => [child, rulesOf(child)])),
    sheets: document.adoptedStyleSheets.length,
    cookie: document.cookie,
    local: { ...localStorage },
    session: { ...sessionStorage },
    lastingStorage: usedLastingStorage,
  };

  function restore() {
    tops.forEach((element, index) => {
      const wanted = before.attributes[index];
      for (const name of element.getAttributeNames()) if (!(name in wanted)) element.removeAttribute(name);
      for (const [name, value] of Object.entries(wanted)) {
        if (element.getAttribute(name) !== value) element.setAttribute(name, value);
      }
    });
    fill(localStorage, before.local);
    fill(sessionStorage, before.session);
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    getSelection()?.removeAllRanges();
    window.scrollTo({ left: 0, top: 0, behavior: "instant" });
  }

  /** Call it once the story is unmounted. @returns {Promise<string | undefined>} what could not be undone */
  return async function cleanUp() {
    await tasksDone();
    await fastForward(DRAIN_SPAN);
    if (progress.uncaught.length) return "an error";
    if (someTimer((timer) => !timer.background)) return "a running timer";
    if (hasOpenRequests()) return "an open request";
    if (document.cookie !== before.cookie || usedLastingStorage !== before.lastingStorage) return "storage";
    if (document.adoptedStyleSheets.length !== before.sheets) return "a style sheet";
    const now = children();
    const stray = now.find((child) => before.children.get(child) !== rulesOf(child));
    if (stray) return label(stray);
    if (now.length !== before.children.size) return "a removed element";
    restore();
    return undefined;
  };
}
