// Runs axe-core. It reports names of elements and never their markup, which may hold redacted text.
import { labelOf } from "../../explain/page/label.js";

/**
 * @typedef {object} AuditOptions
 * @property {boolean} wholePage
 * @property {string} impact
 * @property {string[]} rules
 * @property {string[]} excludeRules
 * @property {{rule: string, selector: string | null}[]} accept
 */

const IMPACTS = ["minor", "moderate", "serious", "critical"];
// A component cannot answer for the document around it.
const PAGE_RULES = [
  "bypass",
  "document-title",
  "html-has-lang",
  "html-lang-valid",
  "html-xml-lang-mismatch",
  "landmark-one-main",
  "meta-refresh",
  "meta-viewport",
  "meta-viewport-large",
  "page-has-heading-one",
  "region",
];

/** axe's own timers run in real time, and leave the page's clock where it is. @param {() => void} run */
function startTimer(run, delay = 0) {
  const signal = AbortSignal.timeout(delay);
  signal.onabort = () => run();
  return signal;
}

/** @param {AbortSignal | undefined} signal */
function stopTimer(signal) {
  if (signal) signal.onabort = null;
}

/** @param {Element} element @returns {Element | undefined} */
const parentOf = (element) => element.parentElement ?? /** @type {ShadowRoot} */ (element.getRootNode()).host;

/** @param {Element} element */
function ancestry(element) {
  const chain = [];
  for (let /** @type {Element | undefined} */ one = element; one; one = parentOf(one)) chain.push(one);
  return chain;
}

/** @param {Element} element */
function placeOf(element) {
  const [own, ...outer] = ancestry(element).map(labelOf);
  const isTelling = (/** @type {string} */ label) =>
    /[.#-]/.test(label) && !/^(html|body)\b|-root$/.test(label);
  return [!isTelling(own) && outer.find(isTelling), own].filter(Boolean).join(" ");
}

/** @param {Loose} node */
function contrastOf(node) {
  const data = node.any[0]?.data;
  if (!data?.contrastRatio || !data.fgColor) return "";
  return ` (${data.fgColor} on ${data.bgColor} is ${data.contrastRatio}:1, and needs ${data.expectedContrastRatio})`;
}

/** The ids of the rules to run, or the name that axe does not know. @param {Loose} axe @param {AuditOptions} options */
function chooseRules(axe, { wholePage, rules, excludeRules, accept }) {
  /** @type {{id: string, tags: string[], enabled: boolean}[]} */
  const all = axe._audit.rules;
  const unknown = [...rules, ...excludeRules, ...accept.map(({ rule }) => rule)].find(
    (name) => !all.some(({ id, tags }) => id === name || tags.includes(name)),
  );
  const chosen = all.filter(({ id, tags, enabled }) => {
    const isTagged = (/** @type {string[]} */ names) => tags.some((tag) => names.includes(tag));
    if (excludeRules.includes(id)) return false;
    if (rules.includes(id)) return true;
    if (isTagged(excludeRules) || (!wholePage && PAGE_RULES.includes(id))) return false;
    const isUnfit = tags.some((tag) => ["experimental", "deprecated"].includes(tag) && !rules.includes(tag));
    return !isUnfit && (rules.length ? isTagged(rules) : enabled);
  });
  return { unknown, ids: chosen.map(({ id }) => id) };
}

/** @param {string | null} selector */
function isValid(selector) {
  try {
    document.documentElement.matches(selector ?? "*");
    return true;
  } catch {
    return false;
  }
}

/** @param {Loose} axe @param {AuditOptions} options */
async function audit(axe, options) {
  const { unknown, ids } = chooseRules(axe, options);
  if (unknown) return { mistake: `axe-core ${axe.version} has no rule or tag "${unknown}".` };
  if (!ids.length) return { mistake: "they leave no rule to run." };
  const invalid = options.accept.find(({ selector }) => !isValid(selector));
  if (invalid) return { mistake: `"${invalid.selector}" is no CSS selector.` };

  const results = await axe.run(
    { exclude: [['[data-storyshot="cover"]']] },
    {
      runOnly: { type: "rule", values: ids },
      resultTypes: ["violations"],
      elementRef: true,
      selectors: false,
      iframes: false,
      preload: false,
    },
  );
  const crashed = results.incomplete.find((/** @type {Loose} */ rule) => rule.error);
  if (crashed) return { failure: `the rule ${crashed.id} crashed` };
  const violations = results.violations.flatMap((/** @type {Loose} */ rule) =>
    rule.nodes
      .filter((/** @type {Loose} */ { impact }) => IMPACTS.indexOf(impact) >= IMPACTS.indexOf(options.impact))
      .map((/** @type {Loose} */ node) => {
        const acceptance = options.accept.findIndex(
          (one) =>
            (one.rule === rule.id || rule.tags.includes(one.rule)) &&
            ancestry(node.element).some((element) => element.matches(one.selector ?? "*")),
        );
        return {
          rule: rule.id,
          impact: node.impact,
          message: `${rule.help}${contrastOf(node)}.`,
          help_url: rule.helpUrl.split("?")[0],
          label: labelOf(node.element),
          place: placeOf(node.element),
          acceptance: acceptance < 0 ? null : acceptance,
        };
      }),
  );
  return { violations };
}

/** @param {(setTimeout: Loose, clearTimeout: Loose) => void} loadAxe */
export function install(loadAxe) {
  const page = /** @type {Loose} */ (window);
  // The page may have an axe of its own, such as an addon's.
  const theirs = page.axe;
  loadAxe(startTimer, stopTimer);
  const ours = page.axe;
  page.axe = theirs;
  Object.defineProperty(window, "__storyshotAudit", {
    value: async (/** @type {AuditOptions} */ options) =>
      JSON.stringify(await audit(ours, options).catch((error) => ({ failure: `${error?.message}` }))),
  });
}
