/** @import {Pane} from "./parts.js" */
import { run } from "../api.js";
import { button, form, submitButton, textInput, toast } from "../controls.js";
import { confirm } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { change, entries, entry } from "./parts.js";

/** @typedef {{name: string, description?: string, scope?: string, source?: string, installs?: number}} Skill */

/** @param {Pane} pane */
export async function skillsPane({ signal, reload }) {
  /** @type {Skill[]} */
  const skills = (await run("skills.list", [], { signal })).data.skills;
  const installed = (/** @type {Skill} */ { name, description, scope, source }) => {
    const update = async () => toast(`${name}: ${(await change("skills.update", [name])).skills[0].action}`);
    const remove = async () => {
      if (await confirm("Remove this skill?", `The folder of ${name} will be deleted.`, "Remove")) await change("skills.remove", [name]).then(reload);
    };
    return scope === "user"
      ? entry(name, description, source && button("Update", update), button("Remove", remove))
      : entry(name, description, h("span", "badge", scope));
  };
  const install = (/** @type {string} */ source) => change("skills.install", [source]).then(reload);
  const input = textInput({ placeholder: "Words, or owner/repo, an address or a folder", "aria-label": "Find a skill", required: true });
  const results = h("div");
  const find = async () => {
    const typed = input.value.trim();
    /** @type {Skill[]} */
    const found = typed.includes("/") ? [{ name: typed, source: typed }] : (await run("skills.search", typed.split(/\s+/), { signal })).data.skills;
    const offer = (/** @type {Skill} */ { name, source = "", installs }) =>
      entry(
        name,
        installs !== undefined && `${source} · ${count(installs)} installs`,
        button("Install", () => install(source)),
      );
    fill(results, entries(found.map(offer), "The catalogue has none like that."));
  };
  return [
    entries(skills.map(installed), "A skill teaches the agent one kind of task. You have none yet."),
    form(find, h("div", "with-button", input, submitButton("Find", ""))),
    h("p", "note", "Words are sent to the public catalogue. The agent follows a skill and runs its scripts, so install only what you trust."),
    results,
  ];
}
