// The system and architecture of a remote browser. Chromium's `navigator.platform` always claims x86.
(async () => {
  const hints = await /** @type {Loose} */ (navigator).userAgentData?.getHighEntropyValues(["architecture"]);
  const [system, machine = ""] = navigator.platform.split(" ");
  return [system, hints?.architecture || machine];
})();
