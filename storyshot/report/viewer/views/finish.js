/** The end: the server writes the baselines, or the report saves a file from which `accept` does. */
/** @import { Child } from "../dom.js" */
/** @import { Review } from "../review.js" */
/** @import { Item, Outcome, View } from "../types.js" */
import { count, fill, h, number } from "../dom.js";
import { keyButton } from "../keymap.js";
import { recall, remember } from "../storage.js";

const FILE = "storyshot-decisions.json";
const LISTED = 50;

/** The content of a decisions file. Each decision names the images that were on screen.
 * @param {Review} review @param {string} reviewer */
function decisionsFile({ queue, decisions }, reviewer) {
  const entries = queue.items
    .filter((item) => decisions.verdict(item) || decisions.note(item))
    .map((item) => ({
      key: item.key,
      verdict: decisions.verdict(item) ?? "skip",
      candidate_sha256: item.candidate_sha256,
      baseline_sha256: item.baseline_sha256,
      note: decisions.note(item).toWellFormed(),
    }));
  return JSON.stringify({ version: 1, reviewer, decisions: entries }, null, 1);
}

/** @param {string} heading @param {Item[]} items @param {(item: Item) => string | undefined} remark */
function listed(heading, items, remark) {
  const rows = items.slice(0, LISTED).map((i) => h("li", {}, h("code", {}, i.key), h("p", {}, remark(i))));
  const more = items.length > LISTED && h("li", {}, `and ${number(items.length - LISTED)} more`);
  return items.length > 0 && h("section", {}, h("h2", {}, heading), h("ul", {}, ...rows, more));
}

/** @param {Review} review @returns {View} */
export function finishView(review) {
  const { data, queue, decisions } = review;
  const content = h("div");
  const element = h("div", { class: "finish scroller", tabindex: 0 }, content);
  const problem = h("p", { role: "alert" });
  const input = () => remember("reviewer", reviewer.value);
  const reviewer = h("input", { type: "text", placeholder: "Your name", "aria-label": "Your name", input });
  reviewer.value = recall("reviewer") ?? "";
  /** @type {Outcome | undefined} */
  let outcome;
  let saved = false;
  let busy = false;

  function save() {
    const file = new Blob([decisionsFile(review, reviewer.value)], { type: "application/json" });
    h("a", { href: URL.createObjectURL(file), download: FILE }).click();
    saved = true;
    review.go(review.route);
  }

  async function apply() {
    if (busy || outcome) return;
    busy = true;
    review.say("Writing…");
    try {
      const response = await fetch("decisions", { method: "POST", body: decisionsFile(review, "") });
      if (!response.ok) return fill(problem, await response.text());
      outcome = await response.json();
      review.applied = true;
      review.say("Done");
      review.go(review.route);
    } catch {
      const rescue = h("button", { type: "button", click: save }, "Save decisions");
      const advice = `storyshot review has stopped. Save your decisions for storyshot accept --decisions. `;
      fill(problem, advice, rescue);
    } finally {
      busy = false;
    }
  }

  /** @param {Outcome} outcome @returns {Child[]} */
  function result({ lines, command }) {
    return [
      h("h1", {}, command ? "Now commit the baselines" : "No baseline changed"),
      h("pre", {}, lines.join("\n")),
      command && h("section", {}, h("h2", {}, "With your change"), h("pre", { class: "command" }, command)),
      h("p", {}, "The review has ended. You can close this tab."),
    ];
  }

  /** @returns {Child[]} */
  function proposal() {
    const { accept, reject, skip, open } = decisions.tally(queue.items);
    const totals = /** @type {const} */ ([
      ["accept", "Accepted", accept],
      ["reject", "Rejected", reject],
      ["skip", "Skipped", skip],
      ["open", "Undecided", open],
    ]).map(([kind, label, total]) =>
      h("div", { class: kind }, h("dt", {}, label), h("dd", {}, number(total))),
    );
    const write = accept ? `Write ${count(accept, "baseline")}` : "End the review";
    const buttons = [
      !data.live && reviewer,
      keyButton("open", data.live ? write : "Save decisions", "primary"),
      keyButton("undo", "Undo", "quiet"),
      keyButton("back", "Overview", "quiet"),
    ];
    const promise = data.live
      ? "Nothing is written yet. Only accepted shots change a baseline; the rest keep failing the run."
      : "This page changes no baseline. Save your decisions and notes, and give the file to someone with a checkout.";
    const command = `storyshot accept --decisions ${FILE} --from RESULTS_FOLDER_OR_ZIP`;
    return [
      h("h1", {}, open ? `${count(open, "shot")} still undecided` : "All is decided"),
      h("dl", { class: "totals" }, ...totals),
      h("p", {}, promise),
      h("div", { class: "buttons" }, ...buttons),
      problem,
      saved &&
        h("section", {}, h("h2", {}, "Saved. In the checkout, run"), h("pre", { class: "command" }, command)),
      listed(
        "Rejected or noted",
        queue.items.filter((item) => decisions.verdict(item) === "reject" || decisions.note(item)),
        (item) => decisions.note(item),
      ),
      listed(
        "Cannot be accepted",
        queue.items.filter((item) => item.obstacle),
        (item) => item.obstacle,
      ),
    ];
  }

  const actions = { open: data.live ? apply : save, back: () => review.go({ view: "overview" }) };
  return { element, actions, show: () => fill(content, ...(outcome ? result(outcome) : proposal())) };
}
