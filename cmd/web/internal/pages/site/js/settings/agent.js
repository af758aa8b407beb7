/** @import {Pane} from "./parts.js" */
import { get, post } from "../api.js";
import { attempt, form, submitButton, toast } from "../controls.js";
import { h } from "../dom.js";
import { capital } from "../format.js";
import { isAccepted } from "../options.js";
import { change, readSettings } from "./parts.js";

/** @param {Pane} pane */
export async function agentPane({ start, signal, reload }) {
  const settings = await readSettings(signal);
  /** A control that was not saved must not look as if it were. @param {() => Promise<boolean>} save */
  const saving = (save) => () =>
    attempt(async () => {
      let saved = false;
      try {
        saved = await save();
      } finally {
        if (!saved) await reload();
      }
    });
  const set = (/** @type {string} */ key, /** @type {unknown} */ value) => change("config.set", [key, String(value)]).then(() => true);
  const modes = start.modes.map(({ name, meaning }) => {
    const onchange = saving(async () => (await isAccepted(name)) && set("agent.mode", name));
    const input = h("input", { type: "radio", name: "mode", checked: name === (settings.get("agent.mode") ?? "ask"), onchange });
    return h("label", "choice", input, h("span", {}, h("b", {}, capital(name)), h("small", {}, capital(meaning))));
  });
  const features = start.features.map(({ name, meaning, on }) => {
    const input = h("input", { type: "checkbox", checked: settings.get(`features.${name}`) ?? on });
    input.addEventListener(
      "change",
      saving(() => set(`features.${name}`, input.checked)),
    );
    return h("label", "choice", input, h("span", {}, h("b", {}, name), h("small", {}, capital(meaning))));
  });
  return [
    h("fieldset", "choices", h("legend", {}, "The mode that a session starts in"), ...modes),
    h("fieldset", "choices features", h("legend", {}, "What the agent may use"), ...features),
  ];
}

// Text that is not saved yet outlasts a look at another pane, and a slip onto Escape.
/** @type {{old: string, text: string} | undefined} */
let unsaved;

/** @param {Pane} pane */
export async function instructionsPane({ signal }) {
  let old = (await get("instructions", {}, signal)).text;
  const input = h("textarea", { rows: 14, "aria-label": "Instructions", placeholder: "Answer briefly. Use metric units." });
  input.value = unsaved && unsaved.old === old ? unsaved.text : old;
  input.addEventListener("input", () => {
    unsaved = { old, text: input.value };
  });
  const save = async () => {
    const text = input.value;
    await post("instructions", { old, text });
    [old, unsaved] = [text, undefined];
    toast("The instructions are saved.");
  };
  return [h("p", "note", "The agent is told this in every session."), form(save, input, h("div", "actions", submitButton("Save")))];
}
