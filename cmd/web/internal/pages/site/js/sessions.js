/** @import {Listing} from "./types.js" */
/** @import {Choice} from "./dialogs.js" */
import { act, follow } from "./api.js";
import { askText, confirm } from "./dialogs.js";
import { draftOf } from "./draft.js";
import { several } from "./format.js";

/** The list of sessions, as the server last told it. It fires "change". */
export const sessions = Object.assign(new EventTarget(), {
  /** @type {Map<string, Listing>} */
  byName: new Map(),
  /** @type {Record<string, string>} */
  activity: {},
  isUp: true,
  error: "",
});

let watching = new AbortController();

/** Follows the list from a new start. A change to an old conversation would otherwise take seconds to show. */
export function watchSessions() {
  watching.abort();
  watching = new AbortController();
  let isFirst = true;
  const changed = () => sessions.dispatchEvent(new Event("change"));
  follow("sessions", watching.signal, {
    connected(isUp) {
      isFirst = true;
      sessions.isUp = isUp;
      changed();
    },
    hear(/** @type {{conversations?: Listing[], removed?: string[], activity?: Record<string, string>, error?: string}} */ news) {
      if (news.conversations && isFirst) sessions.byName.clear();
      isFirst &&= !news.conversations;
      for (const listing of news.conversations ?? []) sessions.byName.set(listing.name, listing);
      for (const name of news.removed ?? []) sessions.byName.delete(name);
      sessions.activity = news.activity ?? sessions.activity;
      sessions.error = news.error ?? "";
      changed();
    },
  });
}

/** @param {string} name */
export const linkTo = (name) => `#/s/${encodeURIComponent(name)}`;

/** Unlike decodeURIComponent, this takes an address that was cut short. */
export const currentName = () => (location.hash.startsWith("#/s/") && new URLSearchParams(`=${location.hash.slice(4)}`).get("")) || "";

/** @param {string} name */
export const titleOf = (name) => sessions.byName.get(name)?.title || "New session";

export const newestFirst = () =>
  [...sessions.byName.values()]
    .map((listing) => ({ listing, time: Date.parse(listing.updated) }))
    .sort((a, b) => b.time - a.time)
    .map(({ listing }) => listing);

export const recentWorkspaces = () => [...new Set(newestFirst().flatMap(({ values }) => values?.workspace || []))].slice(0, 4);

/** @param {string} name @param {Set<string>} [found] */
export function withSubagents(name, found = new Set()) {
  found.add(name);
  for (const each of sessions.byName.values()) if (each.values?.parent === name && !found.has(each.name)) withSubagents(each.name, found);
  return found;
}

/** @param {string} name */
async function remove(name) {
  const names = withSubagents(name);
  const also = names.size > 1 ? ` and its ${several(names.size - 1, "subagent")}` : "";
  if (
    !(await confirm("Delete this session?", `“${titleOf(name)}”${also} will be deleted for good. Running jobs end, and files in a workspace stay.`, "Delete"))
  )
    return;
  for (const each of names) {
    await act(each, "delete");
    draftOf(each).set("", []);
    if (each === currentName()) location.hash = "#/";
  }
}

/** @param {string} name @returns {(Choice | false)[]} */
export function sessionChoices(name) {
  const { pinned, parent } = sessions.byName.get(name)?.values ?? {};
  const rename = async () => {
    const text = await askText("Rename", titleOf(name));
    if (text !== undefined) await act(name, "rename", { text }).then(watchSessions);
  };
  const fork = async () => {
    location.hash = linkTo((await act(name, "fork")).name);
  };
  return [
    { label: "Rename", icon: "edit", act: rename },
    !parent && { label: pinned ? "Unpin" : "Pin", icon: "pin", act: () => act(name, "pin", { pinned: !pinned }).then(watchSessions) },
    !parent && { label: "Fork", icon: "fork", act: fork },
    { label: "Delete", icon: "trash", danger: true, act: () => remove(name) },
  ];
}
