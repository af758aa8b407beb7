/** @import {Diff} from "./types.js" */
import { h, icon } from "./dom.js";
import { within } from "./format.js";

/** @param {Diff[]} diffs */
export function tally(diffs) {
  const lines = (/** @type {RegExp} */ start) => diffs.reduce((sum, diff) => sum + (diff.text.match(start)?.length ?? 0), 0);
  return h("span", "tally", h("span", "green", `+${lines(/(^|\n)\+/g)}`), h("span", "red", `−${lines(/(^|\n)-/g)}`));
}

/** One element for each run of like lines keeps a large diff light. @param {string} text */
export function hunks(text) {
  const element = h("div", "hunks");
  let run = h("pre");
  for (const line of text.split(/(?<=\n)/)) {
    const kind = { "+": "added", "-": "removed", "@": "place" }[line[0] ?? ""] ?? "same";
    if (kind !== run.className) run = element.appendChild(h("pre", kind));
    run.append(line);
  }
  element.normalize();
  return h("div", "scroller", element);
}

/** @param {Diff} diff @param {string} workspace */
export function diffView(diff, workspace) {
  const name = [diff.from, diff.path].flatMap((path) => (path ? within(path, workspace) : [])).join(" → ");
  return h(
    "div",
    "diff",
    name && h("div", "diff-head", icon("file"), h("span", "name", name), diff.action !== "modified" && h("span", "badge", diff.action), tally([diff])),
    diff.text && hunks(diff.text),
  );
}
