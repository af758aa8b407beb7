/** @import {Model} from "./types.js" */
import { tryRun } from "./api.js";
import { attempt, fault, form, progress, roam, textInput } from "./controls.js";
import { dialog } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { count, dollars } from "./format.js";

const mostShown = 200;

/** @param {string[]} words @param {AbortSignal} signal */
export async function listModels(words, signal) {
  const { data, error } = await tryRun("models", words, { signal });
  return { models: /** @type {Model[]} */ (data?.models ?? []).filter((model) => !model.embeds), error };
}

/**
 * Returns the catalogue, with a box to search it in which a name that it lacks can be typed too.
 * @param {string} current @param {(model: string) => unknown} choose @param {AbortSignal} closed @param {string} [provider] lists only its own
 */
export function catalogue(current, choose, closed, provider) {
  /** @type {Model[]} */
  let models = [];
  const input = textInput({ type: "search", placeholder: "Search, or type provider/model", "aria-label": "Search the models", autofocus: true });
  const [rows, status] = [h("div", "rows"), h("div", {}, progress("Asking the providers…"))];
  const row = (/** @type {Model} */ { id, context, price }) =>
    h(
      "button",
      { type: "button", class: "model-row", "aria-current": id === current && "true", onclick: () => attempt(() => choose(id)) },
      h("span", "name", id),
      h("span", {}, context ? count(context) : "–"),
      h("span", {}, price ? dollars(price.input) : "–"),
      h("span", {}, price ? dollars(price.output) : "–"),
    );
  const draw = () => {
    const typed = input.value.trim();
    const found = models.filter(({ id }) => typed.split(/\s+/).every((word) => id.toLowerCase().includes(word.toLowerCase())));
    if (/^\S+\/\S+$/.test(typed) && !models.some(({ id }) => id === typed)) found.push({ id: typed });
    fill(rows, ...found.slice(0, mostShown).map(row), found.length > mostShown && h("p", "note", `${found.length - mostShown} more. Type a part of the name.`));
  };
  input.addEventListener("input", draw);
  attempt(async () => {
    const listed = await listModels(provider ? [`${provider}/`] : [], closed);
    models = listed.models.toSorted((a, b) => Number(b.id === current) - Number(a.id === current));
    fill(status, listed.error && fault(listed.error));
    draw();
  });
  const head = h("div", "model-row head", ...["Model", "Context", "In / 1M", "Out / 1M"].map((title) => h("span", {}, title)));
  const element = form(() => rows.querySelector("button")?.click(), input, head, rows, status);
  element.className = "catalogue";
  roam(element, "input, button");
  return element;
}

/** @param {string} current @param {string} [provider] @returns {Promise<string | undefined>} */
export const chooseModel = (current, provider) => dialog("Choose a model", "medium", (close, closed) => [catalogue(current, close, closed, provider)]);
