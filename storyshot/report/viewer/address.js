/** The route in the address bar, so that a reload, the Back button and a shared link all keep their place. */
/** @import { Route } from "./types.js" */

/** @returns {Route} */
export function readAddress() {
  const { view, group, key } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (view === "shot" && key) return { view, key };
  if (view === "group" && group) return { view, group, key };
  return view === "finish" ? { view } : { view: "overview", group };
}

let pending = 0;

/** Steps within a view replace each other, and wait: browsers limit how often an address may change.
 * @param {Route} route */
export function writeAddress(route) {
  const hash = `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
  clearTimeout(pending);
  if (route.view !== readAddress().view) history.pushState(null, "", hash);
  else pending = setTimeout(() => history.replaceState(null, "", hash), 120);
}
