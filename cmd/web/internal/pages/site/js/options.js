/** @import {Start} from "./types.js" */
/** @import {Icon} from "./dom.js" */
import { button } from "./controls.js";
import { confirm, menu } from "./dialogs.js";
import { h, icon } from "./dom.js";
import { capital } from "./format.js";
import { chooseModel } from "./models.js";

/** @param {Icon | undefined} mark @param {string} label @param {string} value @param {(control: HTMLElement) => unknown} act */
export function option(mark, label, value, act) {
  const control = button([mark && icon(mark), h("span", "name", value)], act, `option ${label.toLowerCase()}`);
  Object.assign(control, { ariaLabel: `${label}: ${value}`, title: `${label}: ${value}` });
  control.dataset.key = label;
  return control;
}

/** @param {string} mode */
export const isAccepted = async (mode) =>
  mode !== "yolo" || confirm("Turn on yolo mode?", "The agent will run any command with all your rights, unasked and outside the sandbox.", "Turn on");

/** @param {Start} start @param {string} mode @param {(mode: string) => unknown} choose */
export function modeOption({ modes }, mode, choose) {
  const choices = modes.map(({ name, meaning }) => ({
    label: capital(name),
    hint: capital(meaning),
    chosen: name === mode,
    act: async () => (await isAccepted(name)) && choose(name),
  }));
  const control = option("shield", "Mode", capital(mode || "…"), (opener) => menu(opener, choices));
  control.classList.toggle("danger", mode === "yolo");
  return control;
}

/** @param {string} model @param {(model: string) => unknown} choose */
export function modelOption(model, choose) {
  return option(undefined, "Model", model || "Choose a model", async () => {
    const chosen = await chooseModel(model);
    if (chosen) await choose(chosen);
  });
}
