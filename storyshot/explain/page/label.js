const CLASSES_IN_LABEL = 2;
const LONGEST_NAME = 40;

const WHOLLY_GENERATED = /^(css|sc|svelte|jsx|astro|emotion|ng|_ngcontent|data-v)-|^jss\d|^hydrated$/;

/** The ways in which bundlers wrap a hash around the name that the author wrote. */
const WRAPPED_NAMES = [
  /^_(.+)_[a-z0-9]{5}_\d+$/, // Vite: _primary_1a2b3_12
  /^.+[-_]module__(?![a-z]{6})[\w-]{6}__([^_].*)$/, // Turbopack: Button-module__a1B2c3__primary
  /^.+[-_]module__(.+?)(?:___|--|__)[\w+-]{5,8}$/, // css-loader: Button-module__primary___a1B2c
  /^[A-Za-z0-9-]+_([A-Za-z0-9-]+)__[\w-]{5,8}$/, // Next.js: Button_primary__a1B2c
  /^(.+)-sc-[a-z0-9]+-\d+$/, // styled-components: Button-sc-1a2b3c-0
  /^css-[a-z0-9]+-(.+)$/, // Emotion: css-1a2b3c-Button
];

/**
 * Digits among letters, or capitals too close together to start words.
 * @param {string} word
 */
function looksRandom(word) {
  const mixesDigits = /\d[a-z]/i.test(word) && /[a-z]\d|^\d+[a-z]{4}/i.test(word);
  return (
    word.length >= 5 &&
    (mixesDigits || /[a-z][A-Z]{2}[a-z]|[A-Z][a-z]?[A-Z][a-z]?[A-Z]|^[a-z][A-Z]{2}/.test(word))
  );
}

/**
 * What the author wrote of a class name, or "".
 * @param {string} name
 */
function authoredName(name) {
  for (const pattern of WRAPPED_NAMES) {
    const found = pattern.exec(name);
    if (found) return found[1];
  }
  if (WHOLLY_GENERATED.test(name) || !/^[\w-]+$/.test(name)) return "";
  // css-loader's default is 20 characters of base64, of which about 8 are capitals.
  if (/^_?\w{20}$/.test(name) && name.replace(/[^A-Z]/g, "").length > 4) return "";
  const parts = name.split(/([_-]+)/);
  const firstRandom = parts.findIndex(looksRandom);
  return firstRandom < 0 ? name : parts.slice(0, Math.max(firstRandom - 1, 0)).join("");
}

/**
 * A short name that a person can find in the source, such as `button.primary`.
 * @param {Element} element
 */
export function labelOf(element) {
  // Catalogs put their own classes on these two.
  if (element === document.body || element === document.documentElement) return element.localName;
  const classes = [...element.classList];
  // Beside its `sc-` class, styled-components puts one of random letters.
  const isStyled = classes.some((name) => /(^|-)sc-/.test(name));
  const names = classes
    .filter((name) => !(isStyled && /^(?=.*[A-Z])[a-zA-Z]{5,7}$/.test(name)))
    .map(authoredName)
    .filter((name) => name && name.length <= LONGEST_NAME);
  // `button-primary` says all that `button` does.
  const telling = names.filter((name) => !names.some((other) => other.startsWith(`${name}-`)));
  if (telling.length)
    return [element.localName, ...[...new Set(telling)].slice(0, CLASSES_IN_LABEL)].join(".");
  const id = element.getAttribute("id") ?? "";
  return /^[a-z][a-z-]{0,39}$/.test(id) ? `${element.localName}#${id}` : element.localName;
}
