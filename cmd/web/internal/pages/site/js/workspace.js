/** @import {Folder, Place} from "./types.js" */
import { get, post } from "./api.js";
import { attempt, button, form, roam, submitButton, textInput } from "./controls.js";
import { dialog } from "./dialogs.js";
import { fill, h, icon } from "./dom.js";
import { baseName } from "./format.js";
import { recentWorkspaces } from "./sessions.js";

/** @param {string} from @param {(place: Place) => unknown} choose */
export function folderChooser(from, choose) {
  const input = textInput({ value: from, "aria-label": "Folder", autofocus: true });
  const [rows, warning] = [h("div", "rows"), h("small")];
  const enter = async (/** @type {string} */ path) => {
    /** @type {Place & Folder} */
    const folder = await get("folders", { path });
    const hadFocus = rows.contains(document.activeElement);
    const row = (/** @type {string} */ name) =>
      button([icon(name === ".." ? "up" : "folder"), h("span", "name", name)], () => enter(`${folder.path}/${name}`), "row");
    input.value = folder.path;
    fill(
      rows,
      folder.path !== "/" && row(".."),
      ...folder.entries.map(({ name }) => row(name)),
      folder.more > 0 && h("p", "note", `${folder.more} more. Type the path.`),
    );
    fill(warning, folder.wide && "This holds your whole home. A project's folder is safer.");
    if (hadFocus) rows.querySelector("button")?.focus();
  };
  attempt(() => enter(from));
  const recent = recentWorkspaces().map((path) =>
    Object.assign(
      button([icon("folder"), baseName(path)], () => enter(path), "option"),
      { title: path },
    ),
  );
  const element = form(
    async () => choose(await post("workspaces", { path: input.value })),
    input,
    recent.length > 0 && h("div", "options", h("small", {}, "Recent"), ...recent),
    rows,
    h("div", "actions", warning, submitButton("Use this folder")),
  );
  element.className = "folders";
  roam(element, "input, .row");
  return element;
}

/** @param {string} from @returns {Promise<Place | undefined>} */
export const chooseWorkspace = (from) => dialog("Choose a workspace", "medium", (close) => [folderChooser(from, close)]);
