/** @type {Stabiliser} */
export const fonts = {
  name: "fonts",

  settle() {
    // A font starts to load only when layout first needs it.
    document.documentElement.getBoundingClientRect();
    if (document.fonts.status === "loaded") return [];
    return [...document.fonts]
      .filter((face) => face.status === "loading")
      .map((face) => `${face.family} ${face.weight}`);
  },
};
