// The entry point: it runs in every frame before the frame's own scripts, and is all that Python calls.
import { installChance, reseed } from "./chance.js";
import { alignClock, fastForward, installTimers, markBackground, pace, skipSleep } from "./clock.js";
import { freezeDate, installDates, restartDate } from "./dates.js";
import { installShadowTracking } from "./dom.js";
import { bringIntoView, farFrames } from "./far-frames.js";
import { brokenImages, masks, measure } from "./measuring.js";
import { missingFromMode } from "./mode-probe.js";
import { clearRealTimeout, realTimeout } from "./native.js";
import {
  fail,
  installErrorLog,
  needFrame,
  progress,
  SETTLING_SPAN,
  unlessFailed,
  until,
} from "./progress.js";
import { hideFromAria, redact, watchRedacted } from "./redaction.js";
import { needsNewContext, snapshot, startClean } from "./residue.js";
import { isAnimating, nudge, outlastAnimation, settleSlice, startSettling } from "./settling.js";
import { sharedWorkerScripts } from "./stabilisers/background-work.js";
import { stabilisers } from "./stabilisers/index.js";
import { installTaskCounter } from "./tasks.js";

const IMPORT_PATIENCE = 2000;

function restartTimeAndChance() {
  alignClock();
  restartDate();
  reseed();
  pace(true);
}

/** @param {Driver | undefined} driver frames inside a story have none */
function createCalls(driver) {
  /** @type {TakeSettings} */ let take;
  /** @type {(() => Promise<string | undefined>) | undefined} */ let cleanUp;

  /** @param {string} id @param {string[]} tools */
  async function load(id, tools) {
    progress.waitingFor = ["the story's file to load"];
    // Timers that the file sets must wait for the render, unless its import is itself waiting for one.
    const impatience = realTimeout(() => pace(true), IMPORT_PATIENCE);
    try {
      return await driver?.load?.(id, tools);
    } catch (error) {
      fail("The story's file failed to load", error);
    } finally {
      clearRealTimeout(impatience);
    }
  }

  async function advance() {
    if (!(await settleSlice(take, () => driver?.busy?.()))) return { ready: false };
    driver?.confirm(take.id);
    return {
      ready: true,
      ...(driver && measure(take)),
      redacted: redact(take.redact),
      masks: masks(take.ignore),
      broken: brokenImages(),
      uncaught: progress.uncaught.slice(0, 3),
      animating: isAnimating(),
    };
  }

  /** @param {TakeSettings} settings */
  function settle(settings) {
    take = settings;
    startSettling(take);
    return advance();
  }

  return {
    /** @param {ModeSettings} mode */
    async open(mode) {
      if (mode.frozen) freezeDate();
      await driver?.open(mode);
      await until("the document to load", () => document.body);
      if (mode.direction) document.documentElement.dir = mode.direction;
      const missing = missingFromMode(mode);
      if (missing.length) fail("The browser is not in the mode", missing.join(", "));
      if (driver?.rendersOnLoad) return;
      pace(false);
      await fastForward(SETTLING_SPAN);
      markBackground();
      progress.uncaught = [];
    },

    /** @param {{ids: string[], tools: string[]}} wanted */
    async describe({ ids, tools }) {
      const declared = [];
      for (const id of ids) declared.push(await load(id, tools));
      return declared;
    },

    /** @param {TakeSettings} settings */
    async render(settings) {
      if (cleanUp) {
        pace(true);
        await driver?.unmount?.();
        pace(false);
        const residue = await cleanUp();
        if (residue) return { residue };
      }
      watchRedacted(settings.redact);
      await load(settings.id, []);
      if (!driver?.rendersOnLoad) {
        cleanUp ??= snapshot((element) => driver?.owns?.(element) ?? false);
        restartTimeAndChance();
      }
      await driver?.render(settings.id);
      return settle(settings);
    },

    settle,
    advance() {
      // A frame gives a file that has just arrived the time to take effect.
      needFrame();
      return advance();
    },
    nudge: () => nudge(take),
    outlastAnimation,
    hideFromAria,
    farFrames,
    bringIntoView,
    /** Lets timers run at their real pace, as real input expects. */
    resume: () => pace(true),
    index: () => driver?.index?.(),
  };
}

/** @param {(host: Host) => Driver} createDriver @param {DocumentSettings} settings */
export function install(createDriver, settings) {
  const isTop = window === window.top;
  if (isTop && !location.protocol.startsWith("http")) return;
  if (isTop && settings.storage) startClean(location.origin === settings.origin ? settings.storage : {});
  // A full-page shot resizes the window for a moment, and the story must not react to that.
  if (isTop)
    window.addEventListener("resize", (event) => event.isTrusted && event.stopImmediatePropagation(), true);
  installErrorLog(settings.keepConsole);
  installTaskCounter();
  installTimers();
  installDates();
  installChance();
  installShadowTracking();
  for (const stabiliser of stabilisers) stabiliser.install?.();

  const driver = isTop
    ? createDriver({ fail, until, skipSleep, loggedError: () => progress.loggedError })
    : undefined;
  if (!driver || driver.rendersOnLoad) restartTimeAndChance();
  const calls = /** @type {Loose} */ (createCalls(driver));
  const { parse, stringify } = JSON;

  /** JSON text goes both ways, which is far cheaper than Playwright's own serialisation. @param {string} message */
  async function call(message) {
    const [name, argument] = parse(message);
    if (name === "status") return stringify({ value: { waitingFor: progress.waitingFor } });
    if (name === "conceal") return stringify({ value: redact(argument) });
    const value = await unlessFailed((async () => calls[name](argument))()).catch((error) =>
      fail("The take failed", error),
    );
    const answer = {
      value,
      failure: progress.failure,
      needsNewContext: needsNewContext(),
      sharedWorkerScripts,
    };
    return stringify(answer, (_, item) => (typeof item === "function" ? "[function]" : item));
  }
  Object.defineProperty(window, "__storyshot", { value: call });
}
