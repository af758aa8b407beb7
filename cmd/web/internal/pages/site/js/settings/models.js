/** @import {Pane} from "./parts.js" */
import { get, post, tryRun } from "../api.js";
import { button, fault, field, form, submitButton, textInput, toast } from "../controls.js";
import { confirm, dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { catalogue } from "../models.js";
import { setUp } from "../setup.js";
import { change, entries, entry } from "./parts.js";

/** @param {Pane} pane */
export async function modelsPane({ start, signal, reload }) {
  const { model = "", message } = await get("defaults", {}, signal).catch((error) => error);
  const test = async () => toast(`${model} answered: ${(await post("test", { model }, signal)).text.trim().slice(0, 200)}`);
  const add = button("Add a provider", () => setUp(start).then(reload));
  const choose = (/** @type {string} */ id) => change("config.set", ["model", id]).then(reload);
  return [
    message && fault(message),
    entries([entry("Default model", model || "None yet", model && button("Test", test), add)], ""),
    catalogue(model, choose, signal),
    h("p", "note", "Prices are in US dollars for a million tokens."),
  ];
}

/** @typedef {{provider: string, source: string, variable?: string, unused?: string[], error?: string}} KeyStatus */

/** @param {string} provider */
function askKey(provider) {
  return dialog(`Key for ${provider}`, "small", (close) => {
    const key = textInput({ type: "password", autocomplete: "new-password", required: true });
    const save = () => change("key.set", [provider], { stdin: key.value }).then(() => close());
    return [form(save, field("Key", key, "It cannot be shown again."), h("div", "actions", submitButton("Save")))];
  });
}

/** @param {Pane} pane */
export async function keysPane({ signal, reload }) {
  const { data, error } = await tryRun("key.list", [], { signal });
  /** @type {KeyStatus[]} */
  const keys = data?.keys ?? [];
  const row = (/** @type {KeyStatus} */ { provider, source, variable, unused, error: unreadable }) => {
    const isStored = source === "file" || source === "keyring" || Boolean(unused?.length);
    const where = { none: "No key", file: "Stored in the encrypted file", keyring: "Stored in the keyring" }[source] ?? `From ${variable ?? source}`;
    const remove = async () => {
      if (await confirm("Remove this key?", `The stored key for ${provider} will be deleted.`, "Remove")) await change("key.rm", [provider]).then(reload);
    };
    const named = (/** @type {string} */ verb, /** @type {() => unknown} */ act) =>
      Object.assign(button(verb, act), { ariaLabel: `${verb} the key for ${provider}` });
    return entry(
      provider,
      unreadable ?? where,
      isStored && named("Remove", remove),
      named(isStored ? "Replace" : "Set", () => askKey(provider).then(reload)),
    );
  };
  const withKeyFirst = keys.toSorted((a, b) => Number(a.source === "none") - Number(b.source === "none"));
  return [error && fault(error), h("p", "note", "A key can be set here, but never read."), entries(withKeyFirst.map(row), "")];
}
