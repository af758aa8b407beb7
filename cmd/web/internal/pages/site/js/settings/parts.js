/** @import {Child} from "../dom.js" */
/** @import {RunOptions} from "../api.js" */
import { run } from "../api.js";
import { toast } from "../controls.js";
import { h } from "../dom.js";

/** @typedef {{start: import("../types.js").Start, signal: AbortSignal, reload: () => Promise<void>}} Pane */

/** Runs a command that changes something, and passes on what it warns of. @param {string} command @param {string[]} args @param {RunOptions} [options] */
export async function change(command, args, options) {
  const outcome = await run(command, args, options);
  if (outcome.warnings.length > 0) toast(outcome.warnings.join("\n"));
  return outcome.data;
}

/** Returns the settings that are set, by key. @param {AbortSignal} signal @returns {Promise<Map<string, any>>} */
export async function readSettings(signal) {
  const { data } = await run("config.list", [], { signal });
  return new Map(data.settings.map((/** @type {{key: string, value: unknown}} */ { key, value }) => [key, value]));
}

/** @param {Child} title @param {Child} detail @param {...Child} controls */
export const entry = (title, detail, ...controls) => h("li", "entry", h("div", {}, h("b", {}, title), detail && h("small", {}, detail)), ...controls);

/** @param {HTMLElement[]} all @param {string} none */
export const entries = (all, none) => (all.length > 0 ? h("ul", "entries", ...all) : h("p", "note", none));
