const STORIES_MODULE = "./__resolved__virtual:$histoire-stories";

/** Histoire calls itself ready while a story's async setup() is still suspended. */
function isSuspended() {
  /** @type {(node: Loose) => boolean} */
  const suspended = (node) =>
    Boolean(node) &&
    (Boolean(node.suspense?.pendingBranch) ||
      suspended(node.component?.subTree ?? node.suspense?.activeBranch) ||
      (Array.isArray(node.children) && node.children.some(suspended)));
  const apps = document.querySelectorAll(".histoire-generic-render-story [data-v-app]");
  return [...apps].some((app) => suspended(/** @type {Loose} */ (app)._vnode));
}

/** @param {Host} host @returns {Driver} */
export function createDriver(host) {
  let ready = false;
  /** @type {unknown} */ let thrown;
  /** @type {string | null} */ let textDirection = null;

  window.addEventListener("message", (event) => {
    ready ||= event.data?.type === "__histoire:sandbox-ready";
  });
  for (const type of ["error", "unhandledrejection"]) {
    window.addEventListener(type, (/** @type {Loose} */ event) => {
      thrown ??= event.error ?? event.reason;
    });
  }

  // A story file that throws is only logged, and leaves the sandbox without a story.
  const importError = () =>
    host.loggedError() && !document.querySelector(".histoire-generic-render-story [data-v-app]");

  return {
    rendersOnLoad: true,

    async open({ direction }) {
      textDirection = direction;
    },

    async render() {
      await host.until("Histoire to mount the story", () => ready || thrown || importError());
      if (!ready) return host.fail("The story failed", thrown ?? host.loggedError());
      if (textDirection)
        window.postMessage({ type: "__histoire:preview-settings-sync", settings: { textDirection } });
    },

    busy: () => (isSuspended() ? "the story's async setup() to end" : undefined),

    confirm() {
      const root = document.querySelector(".histoire-generic-render-story");
      // Vue only logs an error that comes after the mount, and leaves an empty story behind.
      const error = thrown ?? host.loggedError();
      const isEmpty = !root?.querySelector("[data-v-app] > *") && !root?.textContent;
      if (!root || (error && isEmpty)) host.fail("The story failed", error ?? "Histoire shows no story.");
    },

    async index() {
      const { files } = await import(`${new URL(STORIES_MODULE, location.href)}`);
      const stories = files.map((/** @type {Loose} */ file) => ({
        ...file.story,
        treePath: file.path,
        relativePath: file.filePath,
      }));
      return JSON.parse(JSON.stringify({ stories }));
    },
  };
}
