import { focusedElement } from "../dom.js";

/** @type {Stabiliser} */
export const caret = {
  name: "caret",

  settle() {
    const field = focusedElement();
    if (
      field instanceof HTMLElement &&
      field.matches(":read-write") &&
      field.style.caretColor !== "transparent"
    ) {
      // Inline and important, so that it wins inside a shadow root too.
      field.style.setProperty("caret-color", "transparent", "important");
      field.spellcheck = false;
    }
    return [];
  },
};
