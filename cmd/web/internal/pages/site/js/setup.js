/** @import {Place, Provider, Start} from "./types.js" */
import { post, run, tryRun } from "./api.js";
import { attempt, button, fault, field, form, progress, roam, submitButton, textInput, wordsOf } from "./controls.js";
import { confirm, dialog } from "./dialogs.js";
import { fill, h, icon } from "./dom.js";
import { capital } from "./format.js";
import { chooseModel, listModels } from "./models.js";
import { folderChooser } from "./workspace.js";

/** @type {Provider} */
const own = { name: "", model: "", needs_key: false };

/** @type {Record<string, string>} */
const spellings = {
  openai: "OpenAI",
  openrouter: "OpenRouter",
  xai: "xAI",
  deepseek: "DeepSeek",
  "llama.cpp": "llama.cpp",
  lmstudio: "LM Studio",
  vllm: "vLLM",
};

/** @param {Provider} provider */
const titleOf = ({ name }) => spellings[name] ?? capital(name);

/** @param {string} name */
const baseURLOf = (name) => `providers.${JSON.stringify(name)}.base_url`;

/** @param {Provider[]} providers @param {(provider: Provider) => unknown} choose */
function providerStep(providers, choose) {
  const tile = (/** @type {Provider} */ provider, /** @type {string} */ title, hint = "") =>
    button([h("b", {}, title), hint && h("small", {}, hint)], () => choose(provider), "tile");
  const local = providers.filter(({ name }) => name === "local");
  const element = h(
    "div",
    "providers",
    h("h3", {}, "With a key"),
    h("div", "tiles", ...providers.filter(({ needs_key }) => needs_key).map((provider) => tile(provider, titleOf(provider)))),
    h("h3", {}, "On this machine, or in your own cloud"),
    h(
      "div",
      "tiles two",
      ...local.map((provider) => tile(provider, "Local model", "Needs no account, and a download")),
      tile(own, "Another service", "Any OpenAI-style address"),
    ),
    h("div", "tiles", ...providers.filter(({ name, needs_key }) => !needs_key && name !== "local").map((provider) => tile(provider, titleOf(provider)))),
  );
  roam(element, "button");
  return element;
}

/**
 * Only a model that has answered becomes the default.
 * @param {Provider} provider @param {AbortSignal} signal @param {() => unknown} back @param {() => unknown} next
 */
function connectStep(provider, signal, back, next) {
  const isLocal = provider.name === "local";
  const name = textInput({ value: provider.name || "custom", required: true, pattern: "[\\w\\-]+" });
  const url = textInput({
    type: "url",
    placeholder: provider === own ? "https://llm.example.com/v1" : "Leave empty for the usual one",
    required: provider === own,
  });
  const key = textInput({ type: "password", autocomplete: "new-password" });
  const model = textInput({ value: isLocal ? "default" : provider.model, placeholder: "The first that it lists" });
  const [status, actions] = [h("div"), h("div", "actions")];
  const say = (/** @type {string} */ text) => fill(status, progress(text));
  // A new key that stayed without a model's answer would make its provider the default.
  let [unproven, stored] = ["", ""];
  const forget = async () => {
    if (unproven) await tryRun("key.rm", [unproven]);
    unproven = stored = "";
  };
  signal.addEventListener("abort", () => attempt(forget));
  const connect = async () => {
    if (url.value) await run("config.set", [baseURLOf(name.value), url.value.trim()], { signal });
    if (!key.value || stored === `${name.value} ${key.value}`) return;
    await forget();
    const source = (await tryRun("key.list", [name.value], { signal })).data?.keys?.[0]?.source;
    const loss = `${name.value} has a stored key, which is lost even if the new one does not work.`;
    if (!["file", "keyring"].includes(source)) unproven = source === "none" ? name.value : "";
    else if (!(await confirm("Replace the key?", loss, "Replace"))) throw new Error("The stored key stays. Leave the field empty to test it.");
    await run("key.set", [name.value], { stdin: key.value, signal });
    stored = `${name.value} ${key.value}`;
  };
  const withoutProvider = (/** @type {string} */ id) => (id.startsWith(`${name.value}/`) ? id.slice(name.value.length + 1) : id);
  const browse = async () => {
    await connect();
    model.value = withoutProvider((await chooseModel(`${name.value}/${model.value}`, name.value)) ?? model.value);
  };
  const prove = async () => {
    say("Connecting…");
    await connect();
    if (!model.value.trim()) {
      const { models, error } = await listModels([`${name.value}/`], signal);
      if (!models[0]) throw new Error(error ?? "It lists no model. Type the name of one.");
      model.value = withoutProvider(models[0].id);
    }
    const id = `${name.value}/${model.value.trim()}`;
    if (isLocal) {
      say("Installing the runtime…");
      await run("local.setup", [], { signal });
      say("Downloading the model. This can take some minutes…");
      await run("local.pull", [model.value.trim()], { signal });
    }
    say(`Asking ${id}…`);
    const { text } = await post("test", { model: id }, signal);
    unproven = "";
    const { warnings } = await run("config.set", ["model", id], { signal });
    fill(
      status,
      h("div", { class: "callout success", role: "status" }, icon("done"), h("p", {}, `${id} answered: ${text.trim().slice(0, 200)}`)),
      ...warnings.map((line) => fault(line)),
    );
    const onward = button("Continue", next, "primary");
    fill(actions, submitButton("Test again", ""), onward);
    onward.focus();
  };
  const test = () =>
    prove().catch(async (error) => {
      if (unproven) await forget();
      fill(status, fault(wordsOf(error)));
    });
  fill(actions, button("Back", back), submitButton(isLocal ? "Download and test" : "Test"));
  const keyHint = provider.needs_key ? "It is kept in your keyring or an encrypted file, and never shown again." : "Only if it needs one.";
  return form(
    test,
    provider === own && field("Name", name),
    !isLocal && !provider.model && field("Address", url),
    !isLocal && field(provider === own ? "Key" : `Key for ${titleOf(provider)}`, key, keyHint),
    h("div", "with-button", field("Model", model), button("Browse", browse)),
    isLocal && h("p", "note", "The default model is a download of 2.5 GB. It runs here, and nothing that you write leaves this machine."),
    status,
    actions,
  );
}

/**
 * Leads from a provider to a model that answers, and with a workspace to start from, on to choosing one.
 * @param {Start} start @param {Place} [workspace] @returns {Promise<Place | undefined>}
 */
export function setUp({ providers }, workspace) {
  return dialog(workspace ? "Welcome to kumi" : "Add a provider", "medium setup", (close, closed) => {
    const names = ["Provider", "Model", ...(workspace ? ["Workspace"] : [])];
    const [steps, body] = [h("ol", "steps"), h("div")];
    let step = new AbortController();
    const show = (/** @type {number} */ at, /** @type {(signal: AbortSignal) => HTMLElement} */ draw) => {
      step.abort();
      step = new AbortController();
      fill(steps, ...names.map((name, i) => h("li", { "aria-current": i === at && "step" }, name)));
      fill(body, draw(AbortSignal.any([closed, step.signal])));
      /** @type {HTMLElement | null} */ (body.querySelector("input, button"))?.focus();
    };
    const last = () =>
      workspace
        ? show(2, () => h("div", {}, h("p", "note", "The agent reads and changes the files of one folder."), folderChooser(workspace.path, close)))
        : close();
    const first = () => show(0, () => providerStep(providers, (provider) => show(1, (signal) => connectStep(provider, signal, first, last))));
    first();
    return [steps, body];
  });
}
