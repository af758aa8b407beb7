/** @import {Diff, Pending, State} from "./types.js" */
import { button, fault, iconButton } from "./controls.js";
import { tally } from "./diff.js";
import { h, icon, redrawer } from "./dom.js";
import { capital, several } from "./format.js";
import { questionView } from "./question.js";

/**
 * @typedef {object} Actions
 * @property {(action: string, body?: object) => Promise<any>} act
 * @property {(id: string) => unknown} takeBack
 * @property {() => unknown} showChanges
 * @property {() => unknown} openSettings
 */

/** @param {Pending} message @param {Actions} actions */
function pendingView({ id, text, attachments, queued, failed }, { takeBack }) {
  const waits = queued || failed;
  return h(
    "article",
    `item item-user pending${waits ? " waits" : ""}`,
    attachments.length > 0 && h("div", "attachments", ...attachments.map((name) => h("span", "chip", icon("file"), name))),
    text && h("div", "bubble", text),
    h(
      "footer",
      {},
      waits && h("span", failed ? "badge warning" : "badge", failed ? "not sent" : "queued"),
      waits && iconButton("edit", "Take back", () => takeBack(id)),
    ),
  );
}

/** @param {State} state @param {Actions} actions */
function standing({ running, elsewhere, unfinished, question, retry, failure, parent }, { act, openSettings }) {
  const resume = unfinished && !parent && button(failure ? "Try again" : "Resume", () => act("resume"));
  if (question) return [];
  if (retry) return [h("p", "working", h("span", "spinner"), `Trying again in ${Math.ceil(retry.wait)} s: ${retry.error}`)];
  if (running) return [h("p", { class: "working dots", role: "img", "aria-label": "Working" }, h("i"), h("i"), h("i"))];
  if (failure) return [fault(capital(failure.error), failure.code === 3 && button("Settings", openSettings), resume)];
  if (elsewhere) return [h("p", "working elsewhere", h("span", "dot"), "This conversation is open in another program, and follows it here.")];
  return [unfinished && h("div", "callout", h("p", {}, "This turn was stopped before its end."), resume)];
}

/** Returns what follows the stored items: all that is not on disk. @param {Actions} actions */
export function createTail(actions) {
  const parts = { sent: h("div"), notices: h("div"), changes: h("div"), question: h("div"), standing: h("div"), waiting: h("div") };
  const [sent, notices, changes, question, status, waiting] = Object.values(parts).map(redrawer);
  return {
    element: h("div", "tail", ...Object.values(parts)),
    /** @param {State} state @param {Diff[]} changed */
    update(state, changed) {
      for (const [redraw, waits] of /** @type {const} */ ([
        [sent, false],
        [waiting, true],
      ])) {
        const messages = state.pending.filter((message) => (message.queued || message.failed) === waits);
        redraw?.(messages, () => messages.map((message) => pendingView(message, actions)));
      }
      notices?.(state.notices, () => state.notices.map((text) => h("p", "note", capital(text))));
      const shown = state.running ? [] : changed;
      changes?.(shown, () => [
        shown.length > 0 && button([icon("file"), `${several(shown.length, "file")} changed`, tally(shown)], actions.showChanges, "changes"),
      ]);
      question?.(state.question?.id, () => [state.question && questionView(state.question, state.workspace, (answer) => actions.act("answer", answer))]);
      status?.([state.running, state.elsewhere, state.unfinished, !state.question, state.retry, state.failure], () => standing(state, actions));
    },
  };
}

/** Returns what stays in sight above the message box: the plan, and the jobs. @param {Actions} actions */
export function createDock({ act }) {
  const [plan, jobs] = [h("details", { class: "plan", open: innerHeight > 700 && innerWidth > 700 }), h("ul", { class: "jobs", "aria-label": "Running jobs" })];
  plan.hidden = jobs.hidden = true;
  const [drawPlan, drawJobs] = [redrawer(plan), redrawer(jobs)];
  return {
    element: h("div", "dock", plan, jobs),
    /** @param {State} state */
    update(state) {
      const next = state.plan.find((step) => !step.done);
      plan.hidden = state.plan.length === 0;
      drawPlan(state.plan, () => {
        if (!next && state.plan.length > 0) plan.open = false;
        const done = `${state.plan.filter((step) => step.done).length} of ${state.plan.length}`;
        const steps = state.plan.map((step) => h("li", step.done ? "done" : step === next ? "next" : "", icon(step.done ? "done" : "circle"), step.text));
        return [h("summary", {}, h("b", {}, "Plan"), h("span", "badge", done), h("span", "name", next?.text), icon("chevron")), h("ol", {}, ...steps)];
      });
      jobs.hidden = state.jobs.length === 0;
      const stop = (/** @type {string} */ id) => !state.running && iconButton("stop", `Stop the job ${id}`, () => act("stop-job", { id }));
      drawJobs([state.jobs, state.running], () =>
        state.jobs.map(({ name, command }) => h("li", {}, h("span", "spinner"), h("b", {}, name), h("code", "name", command), stop(name))),
      );
    },
  };
}
