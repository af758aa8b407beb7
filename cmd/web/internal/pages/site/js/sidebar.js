/** @import {Listing} from "./types.js" */
import { get } from "./api.js";
import { attempt, button, fault, iconButton, roam, textInput } from "./controls.js";
import { menu } from "./dialogs.js";
import { h, icon, redrawer } from "./dom.js";
import { capital } from "./format.js";
import { currentName, linkTo, newestFirst, sessionChoices, sessions, titleOf } from "./sessions.js";
import { chooseTheme, currentTheme, themes } from "./theme.js";

const batch = 60;

/** @typedef {{name: string, title: string, agent: boolean, depth: number, doing?: string, excerpt?: string, heading?: string}} Row */

/** @param {Listing} listing */
function headingOf({ values, updated }) {
  if (values?.pinned) return "Pinned";
  const days = Math.ceil((new Date().setHours(0, 0, 0, 0) - Date.parse(updated)) / 86_400_000);
  return days <= 0 ? "Today" : days === 1 ? "Yesterday" : days <= 7 ? "This week" : days <= 30 ? "This month" : "Earlier";
}

/** @param {Listing} listing @param {number} depth @returns {Row} */
function rowOf({ name, excerpt }, depth) {
  const values = sessions.byName.get(name)?.values;
  return { name, title: titleOf(name), agent: Boolean(values?.workspace || values?.parent), depth, doing: sessions.activity[name], excerpt };
}

/** Subagents show under their parent while one of that family is open or at work. @param {number} most */
function familyRows(most) {
  const all = newestFirst();
  const families = Map.groupBy(all, ({ values }) => (sessions.byName.has(values?.parent ?? "") ? values?.parent : ""));
  /** @type {(listing: Listing, depth: number) => Row[]} */
  const withChildren = (listing, depth) => [
    rowOf(listing, depth),
    ...(families.get(listing.name) ?? []).toSorted((a, b) => a.name.localeCompare(b.name)).flatMap((child) => withChildren(child, depth + 1)),
  ];
  const tops = (families.get("") ?? []).toSorted((a, b) => Number(Boolean(b.values?.pinned)) - Number(Boolean(a.values?.pinned)));
  const rows = tops.slice(0, most).flatMap((top) => {
    const family = withChildren(top, 0).map((row) => ({ ...row, heading: headingOf(top) }));
    return family.some(({ name, doing }) => doing || name === currentName()) ? family : family.slice(0, 1);
  });
  return { rows, more: tops.length > most };
}

/** @param {Row} row */
function rowView({ name, title, agent, depth, doing, excerpt }) {
  const mark = doing ? h("span", { class: doing === "asking" ? "dot" : "spinner", role: "img", "aria-label": doing }) : icon(agent ? "terminal" : "chat");
  const more = iconButton("more", `Actions for ${title}`, (opener) => menu(opener, sessionChoices(name)));
  more.dataset.key = `more ${name}`;
  const link = h(
    "a",
    { href: linkTo(name), "data-key": name, title, "aria-current": name === currentName() && "page" },
    mark,
    h("span", "name", title, excerpt && h("small", {}, excerpt)),
  );
  return h("div", `session depth-${Math.min(depth, 2)}`, link, more);
}

/** @param {() => unknown} openSettings */
export function createSidebar(openSettings) {
  const search = textInput({ type: "search", placeholder: "Search", "aria-label": "Search the sessions" });
  const list = h("nav", { class: "sessions", "aria-label": "Sessions" });
  const redraw = redrawer(list);
  /** @type {Listing[] | undefined} */
  let found;
  let most = batch;
  let searching = new AbortController();
  const showMore = () => {
    most += 4 * batch;
    draw();
  };
  const draw = () => {
    const hits = found?.filter(({ name }) => sessions.byName.has(name));
    const { rows, more } = hits ? { rows: hits.slice(0, most).map((hit) => rowOf(hit, 0)), more: hits.length > most } : familyRows(most);
    redraw([rows, more, currentName(), sessions.error, !hits], () => [
      sessions.error && fault(sessions.error),
      ...rows.flatMap((row, i) => [row.heading !== rows[i - 1]?.heading && h("h2", {}, row.heading), rowView(row)]),
      rows.length === 0 && h("p", "note", hits ? "No session holds those words." : "Your sessions will be listed here."),
      more && button("Show more", showMore, "quiet"),
    ]);
  };
  search.addEventListener("input", () => {
    searching.abort();
    searching = new AbortController();
    const { signal } = searching;
    const q = search.value.trim();
    const look = async () => {
      found = q ? (await get("search", { q }, signal)).conversations : undefined;
      draw();
    };
    setTimeout(() => signal.aborted || attempt(look), q ? 120 : 0);
  });
  sessions.addEventListener("change", draw);
  addEventListener("hashchange", draw);
  const themeChoices = () =>
    themes.map((theme) => ({
      label: capital(theme),
      chosen: theme === currentTheme(),
      act: () => chooseTheme(theme),
    }));
  const finder = h("div", "finder", h("label", "search", icon("search"), search), list);
  roam(finder, "input, a");
  const element = h(
    "aside",
    "sidebar",
    h("div", "brand", h("img", { src: import.meta.resolve("../icon.svg"), alt: "" }), "kumi"),
    h("a", { class: "button new", href: "#/" }, icon("plus"), "New session"),
    finder,
    h(
      "footer",
      {},
      button([icon("settings"), "Settings"], openSettings, "quiet"),
      iconButton("theme", "Theme", (opener) => menu(opener, themeChoices())),
    ),
  );
  return { element, search };
}
