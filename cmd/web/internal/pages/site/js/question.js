/** @import {Question} from "./types.js" */
import { button, form, submitButton, textInput } from "./controls.js";
import { diffView } from "./diff.js";
import { h, icon } from "./dom.js";
import { capital } from "./format.js";
import { linkTo } from "./sessions.js";

// A click that was meant for the last question must not answer the next.
const deafMilliseconds = 350;

/**
 * Nothing in it is clipped or folded, so the answers come only after all that they allow.
 * @param {Question} question
 * @param {string} workspace
 * @param {(answer: object) => Promise<unknown>} send
 */
export function questionView(question, workspace, send) {
  const answer = (/** @type {string} */ word, more = {}) => send({ id: question.id, answer: word, ...more });
  const reason = textInput({ placeholder: "Tell it what to do instead (optional)", "aria-label": "Reason", spellcheck: "true" });
  const subject = h("pre", "subject", question.exact);
  const edited = h("textarea", { "aria-label": "Command", spellcheck: "false", rows: question.exact.split("\n").length + 1 }, question.subject);
  const diffs = h("div", "diffs", ...question.diffs.map((diff) => diffView(diff, workspace)));
  const yes = button("Yes", () => answer("yes", edited.isConnected ? { command: edited.value } : {}), "primary");
  // The agent would take an empty command for no edit, and run its own.
  edited.addEventListener("input", () => yes.toggleAttribute("disabled", edited.value.trim() === ""));
  const others = h("div", "others");
  const edit = () => {
    subject.replaceWith(edited);
    diffs.remove();
    others.remove();
    edited.focus();
  };
  for (const choice of question.choices ?? []) {
    others.append(button(capital(choice.label), choice.answer === "edit" ? edit : () => answer(choice.answer), "quiet"));
  }
  const answers = h(
    "fieldset",
    { disabled: true, "aria-label": "Answer" },
    form(() => answer("no", { reason: reason.value }), yes, reason, submitButton("No", "")),
    others,
  );
  setTimeout(() => answers.removeAttribute("disabled"), deafMilliseconds);
  return h(
    "section",
    { class: "question", "aria-label": "Approval" },
    h("h3", { role: "alert" }, icon("shield"), capital(question.question)),
    question.subagent && h("p", "note", "A ", h("a", { href: linkTo(question.subagent) }, "subagent"), " asks this."),
    question.exact && subject,
    diffs,
    answers,
  );
}
