/** @import {Pane} from "./parts.js" */
import { run } from "../api.js";
import { button, form, submitButton, textInput } from "../controls.js";
import { h, redrawer } from "../dom.js";
import { linkTo } from "../sessions.js";
import { change, entries, entry } from "./parts.js";

/** @typedef {{id: string, state: string, text?: string, source?: string, error?: string, conversation?: string}} Job */

const mostShown = 100;

/** @param {Pane} pane */
export async function queuePane({ signal }) {
  const list = h("div");
  const redraw = redrawer(list);
  const row = (/** @type {Job} */ { id, state, text, source, error, conversation }) => {
    const action = (/** @type {string} */ label) => {
      const control = button(label, () => change(`queue.${label.toLowerCase()}`, [id]).then(load));
      control.dataset.key = `${label} ${id}`;
      return control;
    };
    const title =
      conversation && ["running", "done", "failed"].includes(state)
        ? h("a", { href: linkTo(conversation), onclick: () => list.closest("dialog")?.close() }, text || id)
        : text || id;
    const canRetry = ["failed", "cancelled", "aside"].includes(state);
    return entry(
      title,
      [source, id, error].filter(Boolean).join(" · "),
      h("span", `badge ${state}`, state),
      canRetry && action("Retry"),
      !["done", "cancelled"].includes(state) && action("Cancel"),
    );
  };
  const load = async () => {
    /** @type {{jobs: Job[], daemon: number}} */
    const { jobs, daemon } = (await run("queue.list", [], { signal })).data;
    const isOver = (/** @type {Job} */ { state }) => Number(state === "done" || state === "cancelled");
    const shown = jobs.toSorted((a, b) => isOver(a) - isOver(b) || b.id.localeCompare(a.id)).slice(0, mostShown);
    redraw([shown, daemon, jobs.length], () => [
      h(
        "p",
        "note",
        daemon ? "channel-listener is running, and works these off." : "channel-listener is not running, so jobs wait. Start it with: channel-listener run",
      ),
      entries(shown.map(row), "The queue is empty."),
      jobs.length > mostShown && h("p", "note", `${jobs.length - mostShown} older ones are not shown.`),
    ]);
  };
  await load();
  const timer = setInterval(() => load().catch(() => {}), 2000); // the page says when web is gone
  signal.addEventListener("abort", () => clearInterval(timer));
  const input = textInput({ placeholder: "A task for the queue", "aria-label": "A task for the queue", required: true, spellcheck: "true" });
  const submit = async () => {
    await run("queue.submit", ["-"], { stdin: input.value });
    input.value = "";
    await load();
  };
  return [form(submit, h("div", "with-button", input, submitButton("Queue", ""))), list];
}
