/** @import {App} from "./app.js" */
/** @import {Diff, State, Update} from "./types.js" */
/** @import {Choice} from "./dialogs.js" */
import { act as actOn, follow, get, sessionPath } from "./api.js";
import { Composer } from "./composer.js";
import { attempt, fault, toast, wordsOf } from "./controls.js";
import { confirm } from "./dialogs.js";
import { fill, h, redrawer } from "./dom.js";
import { draftOf } from "./draft.js";
import { capital, count, dollars, several } from "./format.js";
import { modelOption, modeOption } from "./options.js";
import { linkTo, sessionChoices, titleOf, withSubagents } from "./sessions.js";
import { createDock, createTail } from "./status.js";
import { Transcript } from "./transcript.js";

/** A cost that lacks some replies is given as a least. @param {State} state @param {boolean} hasSubagents */
function totals({ usage, unpriced, context, context_used }, hasSubagents) {
  if (usage.input_tokens + usage.output_tokens === 0) return "";
  const cost = usage.cost ? (unpriced ? `at least ${dollars(usage.cost)}` : dollars(usage.cost)) : "";
  const full = context > 0 && `${Math.round((100 * context_used) / context)}% of the context`;
  return [`${count(usage.input_tokens + usage.output_tokens)} tokens`, cost, hasSubagents && "subagents not counted", full].filter(Boolean).join(" · ");
}

/** The page of a stored session. */
export class SessionPage {
  /** @type {State | undefined} */
  #state;
  /** @type {Diff[]} */
  #changes = [];
  #changesOf = "";
  #hasReconnected = false;
  #defaults = { model: "", mode: "" };
  #name;
  #app;
  #left;
  #setting;
  #transcript;
  #tail;
  #dock;
  #drawOptions;
  #totals = h("p", "totals");
  #trouble = h("div");

  /** @param {App} app @param {string} name @param {AbortSignal} left */
  constructor(app, name, left) {
    this.#app = app;
    this.#name = name;
    this.#left = left;
    const send = (/** @type {object} */ message) => this.#act("send", message);
    this.composer = new Composer(draftOf(name), send, () => this.#act("stop"), left);
    this.#drawOptions = redrawer(this.composer.options);
    const actions = {
      act: this.#act,
      takeBack: async (/** @type {string} */ id) => this.composer.restore(await this.#act("withdraw", { id })),
      showChanges: () => app.explorer.open(""),
      openSettings: app.openSettings,
    };
    this.#tail = createTail(actions);
    this.#dock = createDock(actions);
    this.#setting = {
      workspace: "",
      openFile: (/** @type {string} */ path) => attempt(() => app.explorer.open(path)),
      resend: (/** @type {string} */ id, /** @type {string} */ text) => this.#act("edit", { id, text }),
      retry: () => this.#retry(),
      undo: () => this.#undo(),
    };
    const socket = follow(sessionPath(name), left, {
      hear: (update) => this.#hear(update),
      connected: () => {
        this.#hasReconnected = true;
      },
    });
    this.#transcript = new Transcript(this.#setting, this.#tail.element, socket.ask, left);
    this.element = h(
      "div",
      "session-page",
      this.#transcript.element,
      h("div", "column foot", this.#trouble, this.#dock.element, this.composer.element, this.#totals),
    );
    app.addEventListener("settings", () => this.#loadDefaults(), { signal: left });
    addEventListener("focus", () => this.#loadDefaults(), { signal: left }); // another tab, or a terminal, may have changed them
  }

  title() {
    return titleOf(this.#name);
  }

  /** @returns {(Choice | false)[]} */
  choices() {
    const { workspace, parent, warm, undone } = this.#state ?? {};
    const endShell = async () => {
      const jobs = this.#state?.jobs.length ?? 0;
      if (jobs === 0 || (await confirm("End the shell?", `${several(jobs, "running job")} will be stopped.`, "End"))) await this.#act("end-shell");
    };
    return [
      !parent && {
        label: undone ? "Undo the turn before" : "Undo the last turn",
        icon: "undo",
        hint: workspace ? "Takes its changes to files back" : "Sets the question and answer aside",
        act: () => this.#undo(),
      },
      !parent && { label: "Redo", icon: "retry", act: () => this.#act("redo") },
      Boolean(warm && !parent) && { label: "End the shell", icon: "stop", hint: "Frees the session for a terminal", act: endShell },
      ...sessionChoices(this.#name),
    ];
  }

  #act = async (/** @type {string} */ action, body = {}) => {
    const mayWake = ["send", "edit", "retry", "resume", "undo", "redo"].includes(action);
    const answer = await actOn(this.#name, action, mayWake ? { ...body, shown: this.#defaults.mode } : body);
    if (this.#left.aborted) return answer;
    if (mayWake) this.#transcript.toEnd();
    // The control that was used may be gone by now.
    if (document.activeElement === document.body || ["answer", "edit", "retry", "resume"].includes(action)) this.#app.focusMessage();
    return answer;
  };

  async #retry() {
    const state = /** @type {State} */ (this.#state);
    if (!state.workspace) return this.#act("resume");
    const loss = `Its changes to ${several(this.#changes.length, "file")} are taken back first.`;
    if (this.#changes.length === 0 || (await confirm("Do the last turn again?", loss, "Retry"))) await this.#act("retry", { id: state.turns.at(-1) });
  }

  async #undo() {
    const { question, partly } = await this.#act("undo");
    const retract = this.composer.restore(question);
    const files = partly ? "Not all of the turn's changes could be taken back." : "The turn's changes to files are taken back.";
    toast(this.#state?.workspace ? files : "The last exchange is set aside.", { error: partly, action: ["Redo", () => this.#act("redo").then(retract)] });
  }

  /** @param {Update} update */
  #hear(update) {
    fill(this.#trouble, update.error && fault(capital(update.error)));
    this.element.classList.toggle("gone", Boolean(update.error));
    if (update.error) return;
    const before = this.#state;
    const state = update.state ?? /** @type {State} */ (before);
    this.#state = state;
    this.#setting.workspace = state.workspace;
    const known = this.#hasReconnected && new Set(this.#transcript.views.map(({ item }) => item.id));
    this.#transcript.apply(update);
    if (known && before) this.#rescue(before, state, known);
    this.#hasReconnected = false;
    this.#transcript.markEditable((id) => !state.workspace || state.turns.includes(id));
    if (state.workspace !== before?.workspace) this.#loadDefaults();
    if (before?.running && !state.running) this.#app.announce(state.unfinished ? "The turn has stopped." : "The answer is complete.");
    if (update.state) this.#draw();
    attempt(() => this.#loadChanges(state));
  }

  /** Puts back the words of the messages that waited when web ended. @param {State} before @param {State} now @param {Set<string>} known items */
  #rescue(before, now, known) {
    const stored = this.#transcript.views.flatMap(({ item }) => (item.kind === "user" && !known.has(item.id) ? (item.text ?? "") : []));
    const lost = before.pending.filter(({ id, text }) => !now.pending.some((each) => each.id === id) && !stored.includes(text));
    if (lost.length === 0) return;
    this.composer.restore({ text: lost.map(({ text }) => text).join("\n"), attachments: [] });
    const files = lost.flatMap(({ attachments }) => attachments).join(", ");
    toast(`What had not been sent is back in the message box.${files && ` Attach again: ${files}`}`);
  }

  #draw() {
    const state = this.#state;
    if (!state) return;
    const [model, mode] = [state.model || state.kept_model || this.#defaults.model, state.mode || this.#defaults.mode];
    this.element.classList.toggle("running", state.running || state.elsewhere);
    this.element.classList.toggle("asking", state.question?.about === "command" && !state.question.subagent);
    this.element.classList.toggle("undone", state.undone);
    this.element.classList.toggle("subagent", Boolean(state.parent));
    this.#tail.update(state, this.#changes);
    this.#dock.update(state);
    this.composer.setRunning(state.running, state.workspace ? "Tell the agent what is next" : "Reply");
    this.#drawOptions([model, mode, state.workspace], () => [
      state.workspace && modeOption(this.#app.start, mode, (name) => this.#act("choose", { mode: name })),
      modelOption(model, (name) => this.#act("choose", { model: name })),
    ]);
    const spent = totals(state, withSubagents(this.#name).size > 1);
    fill(this.#totals, state.parent && h("span", {}, "A subagent of ", h("a", { href: linkTo(state.parent) }, titleOf(state.parent)), spent && " · "), spent);
  }

  async #loadDefaults() {
    if (this.#state?.parent) return;
    // If it fails, so will the next message, which then says why.
    this.#defaults = await get("defaults", { workspace: this.#state?.workspace ?? "" }, this.#left).catch(() => this.#defaults);
    this.#draw();
  }

  /** Reads the workspace anew after each command, and the turn's changes once it has ended. @param {State} state */
  async #loadChanges({ workspace, running, turns, undone, notices }) {
    const last = this.#transcript.views.findLast(({ item }) => !item.live && (!running || item.call?.status !== undefined))?.item.id;
    const now = JSON.stringify([workspace, running, turns.at(-1), undone, last, running || notices]);
    if (now === this.#changesOf) return;
    this.#changesOf = now;
    let error = "";
    const asked = workspace && !running && !undone && turns.length > 0 ? get(`${sessionPath(this.#name)}/changes`, {}, this.#left) : Promise.resolve([]);
    const changes = await asked.catch((refusal) => {
      this.#left.throwIfAborted();
      error = capital(wordsOf(refusal));
      return [];
    });
    if (now !== this.#changesOf || this.#left.aborted) return;
    this.#changes = changes;
    this.#app.explorer.show(workspace || this.#app.workspace.path, changes, error);
    this.#draw();
  }
}
