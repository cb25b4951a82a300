const NO_STORY = "storyshot-none";

/** Ladle's error boundary renders nothing and says nothing, so only React's tree tells it from an empty story. */
function hasCrashed() {
  const root = /** @type {Loose} */ (document.getElementById("ladle-root"));
  const key = Object.keys(root).find((name) => name.startsWith("__reactContainer$"));
  const top = key && root[key]?.stateNode.current;
  if (!top?.child) return true;
  for (const fibers = [top]; fibers.length; ) {
    const fiber = fibers.pop();
    // The outermost boundary is Ladle's; any inside it are the story's own business.
    if (fiber.type?.getDerivedStateFromError) return Boolean(fiber.stateNode.state?.hasError);
    fibers.push(...[fiber.sibling, fiber.child].filter(Boolean));
  }
  return false;
}

/** @param {Host} host @returns {Driver} */
export function createDriver(host) {
  const page = /** @type {Loose} */ (window);
  const isEmpty = () => document.querySelector(".ladle-error-content");
  /** @param {string} value */
  const select = (value) => page.ladleDispatch({ type: "update-story", value });

  window.addEventListener("error", (event) => {
    if (event.error && !page.ladleDispatch) host.fail("Ladle failed to start", event.error);
  });

  return {
    async open({ dark }) {
      await host.until("Ladle to start", () => page.ladleDispatch && isEmpty());
      const theme = document.documentElement.dataset.theme;
      if (dark && theme !== "dark") host.fail("The mode has no effect", `Ladle's theme is ${theme}.`);
    },

    async render(id) {
      select(id);
      await host.until(`Ladle to find ${id}`, () => !isEmpty());
    },

    busy: () => (document.querySelector(".ladle-ring-wrapper") ? "Ladle's spinner to go" : undefined),

    confirm(id) {
      const shown = new URLSearchParams(location.search).get("story");
      if (hasCrashed()) host.fail("The story failed", host.loggedError());
      else if (shown !== id || isEmpty()) host.fail("Another story is on screen", shown);
    },

    async unmount() {
      select(NO_STORY);
      await host.until("Ladle to unmount the story", isEmpty);
    },

    // Ladle imports a story file as it first renders it, and Vite then adds the file's CSS.
    owns: (element) => element.matches('link[href*="assets/"], style[data-vite-dev-id]'),
  };
}
