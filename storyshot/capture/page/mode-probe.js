/** @param {ModeSettings} mode @returns {string[]} the settings that the page does not have */
export function missingFromMode(mode) {
  const zone = (/** @type {string=} */ timeZone) =>
    new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  const checks = {
    ...Object.fromEntries(mode.media.map((query) => [query, matchMedia(query).matches])),
    [`locale ${mode.locale}`]: navigator.language.toLowerCase() === mode.locale.toLowerCase(),
    // Naming a zone loads the browser's zone data, which is slow, so the usual one is checked without it.
    [`timezone ${mode.timezone}`]:
      mode.timezone === "UTC"
        ? new Date(0).getTimezoneOffset() === 0
        : zone(undefined) === zone(mode.timezone),
    [`scale factor ${mode.scale}`]: Math.abs(devicePixelRatio - mode.scale) < 0.001,
    touch: !mode.touch || navigator.maxTouchPoints > 0 || "ontouchstart" in window,
  };
  return Object.keys(checks).filter((name) => !checks[name]);
}
