const NO_STORY = "storyshot-no-such-story";
const BUILT_IN_VIEWPORTS = {
  mobile1: [320, 568],
  mobile2: [414, 896],
  tablet: [834, 1112],
  desktop: [1280, 1024],
  iphone5: [320, 568],
  iphone6: [375, 667],
  iphone6p: [414, 736],
  iphonex: [375, 812],
  iphone12: [390, 844],
  iphone14: [390, 844],
  ipad: [768, 1024],
};
const FAILURES = {
  storyThrewException: "The story failed",
  storyErrored: "The story failed",
  playFunctionThrewException: "The play function failed",
  unhandledErrorsWhilePlaying: "The play function left an unhandled error",
  configError: "The preview file failed",
};

/** @param {Loose} viewport the `viewport` parameter */
function namedViewports(viewport) {
  const sizes = Object.entries(BUILT_IN_VIEWPORTS).map(([name, [width, height]]) => [
    name,
    { width, height },
  ]);
  for (const [name, option] of Object.entries({ ...viewport?.viewports, ...viewport?.options })) {
    const pixels = (/** @type {string} */ side) =>
      Number(`${option?.styles?.[side]}`.replace(/px$/, "")) || undefined;
    sizes.push([name, /** @type {Loose} */ ({ width: pixels("width"), height: pixels("height") })]);
  }
  return Object.fromEntries(sizes);
}

/** The manager resizes the frame for a pinned viewport, so alone it must be read. @param {Loose} story */
function pinnedViewport({ parameters: { viewport }, storyGlobals }) {
  if (viewport?.disable || viewport?.disabled) return undefined;
  const pin = storyGlobals?.viewport;
  const name = pin?.value ?? pin ?? viewport?.defaultViewport;
  // Lost Pixel reads a size here.
  if (!name && Number.isInteger(viewport?.width))
    return { width: viewport.width, height: Number.isInteger(viewport.height) ? viewport.height : undefined };
  const custom = /^(\d+)(?:px)?-(\d+)(?:px)?$/.exec(name);
  const size = custom
    ? { width: Number(custom[1]), height: Number(custom[2]) }
    : namedViewports(viewport)[name];
  const rotated =
    pin?.isRotated ?? storyGlobals?.viewportRotated ?? viewport?.defaultOrientation === "landscape";
  return size && rotated ? { width: size.height, height: size.width } : size;
}

/** @param {Host} host @returns {Driver} */
export function createDriver(host) {
  /** @type {Loose} */ let channel;
  /** @type {Loose} */ let story;
  /** @type {Record<string, unknown>} */ let globals = {};
  let phase = "starting";
  let playing = false;
  const preview = () => /** @type {Loose} */ (window).__STORYBOOK_PREVIEW__;
  const store = () => preview().storyStoreValue ?? preview().storyStore;
  /** @param {string} event @param {(payload: Loose) => boolean} test @returns {Promise<Loose>} */
  const next = (event, test = () => true) =>
    new Promise((resolve) => {
      const listener = (/** @type {Loose} */ payload) => {
        if (!test(payload)) return;
        channel.off(event, listener);
        resolve(payload);
      };
      channel.on(event, listener);
    });

  function listen() {
    for (const [event, stage] of Object.entries(FAILURES)) {
      channel.on(event, (/** @type {Loose} */ error) =>
        host.fail(stage, Array.isArray(error) ? error[0] : error),
      );
    }
    channel.on("storyMissing", (/** @type {string=} */ id) => {
      if (!id) phase = "idle";
      else if (id !== NO_STORY) host.fail("The story is missing", host.loggedError() ?? id);
    });
    channel.on("storyRenderPhaseChanged", (/** @type {Loose} */ { newPhase, storyId }) => {
      if (storyId !== story?.id) return;
      phase = newPhase;
      playing ||= phase === "playing";
      // Storybook 9 and later sleep here and then wait for animations, which storyshot finishes itself.
      if (phase === "completing") host.skipSleep();
    });
  }

  Object.defineProperty(window, "__STORYBOOK_ADDONS_CHANNEL__", {
    configurable: true,
    get: () => channel,
    set(value) {
      if (value === channel) return;
      channel = value;
      if (channel) listen();
    },
  });

  // The highlight tool is for people in the manager, and computes every element's style at each render.
  /** @type {Loose} */ let features;
  Object.defineProperty(window, "FEATURES", {
    configurable: true,
    get: () => features,
    set(value) {
      features = value && { ...value, highlight: false };
    },
  });

  for (const type of ["error", "unhandledrejection"]) {
    window.addEventListener(type, (/** @type {Loose} */ event) => {
      const error = event.error ?? event.reason;
      if (!error) return;
      // Storybook 7 reports neither of these.
      if (playing && !story.parameters.test?.dangerouslyIgnoreUnhandledErrors) {
        host.fail(FAILURES.unhandledErrorsWhilePlaying, error);
      } else if (type === "error" && phase === "starting" && !preview()) {
        host.fail(FAILURES.configError, error);
      }
    });
  }

  /** @param {string} storyId */
  const select = (storyId) => channel.emit("setCurrentStory", { storyId, viewMode: "story" });
  const currentGlobals = () => (store().userGlobals ?? store().globals).get();

  return {
    async open(mode) {
      // Storybook's own screens would cost a paint and a web font in every document.
      const sheet = new CSSStyleSheet();
      sheet.replaceSync("body > .sb-wrapper { display: none !important }");
      document.adoptedStyleSheets.push(sheet);
      await host.until("Storybook to start", () => phase !== "starting");
      document.body.classList.add("isChromatic");

      const declared = { ...store().projectAnnotations?.globalTypes, ...currentGlobals() };
      const unknown = Object.keys(mode.globals).filter(
        (name) => !(name in declared || mode.optionalGlobals.includes(name)),
      );
      if (unknown.length) {
        const known = Object.keys(declared).join(", ");
        return host.fail("The mode has no effect", `Storybook has no global ${unknown}. It has: ${known}.`);
      }
      globals = Object.fromEntries(Object.entries(mode.globals).filter(([name]) => name in declared));
      const updates = "a11y" in declared ? { a11y: { manual: true }, ...globals } : globals;
      if (Object.keys(updates).length) {
        const updated = next("globalsUpdated");
        channel.emit("updateGlobals", { globals: updates });
        await updated;
      }
    },

    async load(storyId, tools) {
      story = await (preview().loadStory ? preview() : store()).loadStory({ storyId });
      // Some versions of the a11y addon read this and not the global.
      story.parameters.a11y = { ...story.parameters.a11y, disable: true, test: "off" };
      return {
        parameters: Object.fromEntries(tools.map((tool) => [tool, story.parameters[tool]])),
        pinned: { viewport: pinnedViewport(story) },
        globals: story.storyGlobals,
        viewports: namedViewports(story.parameters.viewport),
      };
    },

    async render(id) {
      const hasAfterEach = "applyAfterEach" in story;
      let ended = false;
      const end = hasAfterEach
        ? next("storyFinished", ({ storyId }) => storyId === id)
        : next("storyRendered", (storyId) => storyId === id);
      void end.then(() => {
        ended = true;
      });
      select(id);
      await host.until("the story's loaders, render and play function to end", () => ended);
      playing = false;
    },

    confirm(id) {
      const shown = preview().currentRender?.id;
      if (document.body.classList.contains("sb-show-errordisplay")) {
        host.fail("The story failed", document.getElementById("error-message")?.textContent);
      } else if (shown !== id) {
        host.fail("Another story is on screen", shown);
      }
      for (const [name, value] of Object.entries(globals)) {
        if (value !== null && currentGlobals()[name] === undefined) {
          host.fail("The mode has no effect", `Storybook dropped the global ${name}.`);
        }
      }
    },

    async unmount() {
      const { replaceState } = history;
      const gone = next("storyMissing");
      // Nothing reads this address, and each change of address is a round trip through the browser.
      history.replaceState = () => {};
      select(NO_STORY);
      await gone;
      history.replaceState = replaceState;
    },

    owns: (element) => /^(addon-|storybook-|scripts-root$)/.test(element.id),
  };
}
