/** @import {App} from "./app.js" */
/** @import {Message} from "./types.js" */
import { get, post } from "./api.js";
import { Composer } from "./composer.js";
import { button, fault, wordsOf } from "./controls.js";
import { fill, h, icon, redrawer } from "./dom.js";
import { draftOf } from "./draft.js";
import { baseName } from "./format.js";
import { modelOption, modeOption, option } from "./options.js";
import { linkTo } from "./sessions.js";
import { chooseWorkspace } from "./workspace.js";

/** Returns the page of a new session, which is stored from its first message. @param {App} app @param {AbortSignal} left */
export function welcomePage(app, left) {
  let isAgent = localStorage.getItem("kind") !== "chat";
  let defaults = { model: "", mode: "" };
  const chosen = { model: "", mode: "" };
  const draft = draftOf("");
  let made = "";
  const send = async (/** @type {Message} */ message) => {
    if (made) return post(`sessions/${made}/send`, message);
    // It is chosen anew, since web may have been restarted.
    const workspace = isAgent ? (await post("workspaces", app.workspace)).path : "";
    made = (await post("sessions", { ...message, model: chosen.model, mode: chosen.mode || defaults.mode, workspace })).name;
    if (left.aborted) return;
    draft.moveTo(made);
    location.hash = linkTo(made);
  };
  const composer = new Composer(draft, send, () => {}, left);
  const [kinds, hint, trouble] = [h("div", "segments"), h("p", "hint"), h("div")];
  const [drawKinds, drawOptions, drawTrouble] = [redrawer(kinds), redrawer(composer.options), redrawer(trouble)];
  const choose = (/** @type {object} */ change) => {
    Object.assign(chosen, change);
    draw();
  };
  const kind = (/** @type {string} */ label, /** @type {boolean} */ agent) => {
    const control = button([icon(agent ? "terminal" : "chat"), label], () => {
      isAgent = agent;
      localStorage.setItem("kind", label.toLowerCase());
      composer.focus();
      return load();
    });
    return Object.assign(control, { ariaPressed: String(agent === isAgent) });
  };
  const moveWorkspace = async () => {
    app.workspace = (await chooseWorkspace(app.workspace.path)) ?? app.workspace;
    await load();
  };
  const draw = () => {
    const [model, mode] = [chosen.model || defaults.model, chosen.mode || defaults.mode];
    drawKinds(isAgent, () => [kind("Agent", true), kind("Chat", false)]);
    drawOptions([isAgent, app.workspace, model, mode], () => [
      isAgent && option("folder", "Workspace", baseName(app.workspace.path), moveWorkspace),
      isAgent && modeOption(app.start, mode, (name) => choose({ mode: name })),
      modelOption(model, (name) => choose({ model: name })),
    ]);
    composer.setRunning(false, isAgent ? "Give the agent a task" : "Ask anything");
    fill(
      hint,
      isAgent ? `The agent runs commands and changes files in ${app.workspace.path}` : "A plain conversation. It runs nothing, and sees only what you attach.",
    );
  };
  const load = () => {
    defaults = { model: defaults.model, mode: "" };
    draw();
    app.explorer.show(app.workspace.path, []);
    return readDefaults();
  };
  const readDefaults = async () => {
    const workspace = isAgent ? app.workspace.path : "";
    const asked = await get("defaults", { workspace }, left).catch((error) => ({ error }));
    if (left.aborted || workspace !== (isAgent ? app.workspace.path : "")) return;
    defaults = { model: "", mode: "", ...asked };
    const isFirstRun = wordsOf(asked.error).startsWith("no model is set");
    drawTrouble(wordsOf(asked.error), () => [
      isFirstRun ? button("Set up a model", app.setUp, "primary") : asked.error && fault(wordsOf(asked.error), button("Settings", app.openSettings)),
    ]);
    if (isFirstRun) app.welcome();
    draw();
  };
  app.addEventListener("settings", load, { signal: left });
  addEventListener("focus", readDefaults, { signal: left }); // another tab, or a terminal, may have changed them
  load();
  const element = h("div", "welcome", h("div", "column", h("h1", {}, "What shall we work on?"), kinds, composer.element, hint, trouble));
  return { element, composer, title: () => "" };
}
