// Lottie draws from a script, but like CSS it says whether it loops, so it can stop at its start or its end.

// A bundled lottie-web is on no global. Its players are found as their constructor sets this property.
const PLAYER_PROPERTY = "isSubframeEnabled";
/** @type {Set<Loose>} */
const players = new Set();

/** @type {Stabiliser} */
export const lottie = {
  name: "Lottie",

  install() {
    Object.defineProperty(Object.prototype, PLAYER_PROPERTY, {
      configurable: true,
      set(value) {
        Object.defineProperty(this, PLAYER_PROPERTY, {
          value,
          writable: true,
          enumerable: true,
          configurable: true,
        });
        if (this.goToAndStop) players.add(this);
      },
    });
  },

  settle() {
    for (const player of players) {
      if (!player.renderer || !player.isLoaded || player.isPaused) continue;
      const endsAtLastFrame = player.loop !== true && player.playDirection > 0;
      player.goToAndStop(endsAtLastFrame ? player.totalFrames - 1 : 0, true);
    }
    return [];
  },
};
