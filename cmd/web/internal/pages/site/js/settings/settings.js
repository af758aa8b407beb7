/** @import {Start} from "../types.js" */
import { button, fault, progress, roam, wordsOf } from "../controls.js";
import { dialog } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { agentPane, instructionsPane } from "./agent.js";
import { keysPane, modelsPane } from "./models.js";
import { queuePane } from "./queue.js";
import { serversPane } from "./servers.js";
import { skillsPane } from "./skills.js";

const panes = {
  Models: modelsPane,
  Keys: keysPane,
  Agent: agentPane,
  Instructions: instructionsPane,
  "MCP servers": serversPane,
  Skills: skillsPane,
  "Job queue": queuePane,
};

/** @param {Start} start */
export function openSettings(start) {
  return dialog("Settings", "settings", (_close, closed) => {
    const body = h("section", { class: "pane", tabindex: -1 });
    let shown = new AbortController();
    const tabs = Object.entries(panes).map(([title, draw]) => {
      const reload = async () => {
        shown.abort();
        shown = new AbortController();
        const signal = AbortSignal.any([closed, shown.signal]);
        const children = await draw({ start, signal, reload }).catch((error) => [fault(wordsOf(error))]);
        if (signal.aborted) return;
        const hadFocus = body.contains(document.activeElement);
        fill(body, ...children);
        if (hadFocus) body.focus();
      };
      return button(
        title,
        (chosen) => {
          for (const tab of tabs) tab.ariaCurrent = tab === chosen ? "page" : null;
          body.ariaLabel = title;
          fill(body, progress("Reading…"));
          reload();
        },
        "row",
      );
    });
    const nav = h("nav", { "aria-label": "Settings" }, ...tabs);
    roam(nav, "button");
    tabs[0]?.click();
    return [nav, body];
  });
}
