/** @import {Start} from "./types.js" */
/** @import {Composer} from "./composer.js" */
/** @import {Choice} from "./dialogs.js" */
import { enter, get } from "./api.js";
import { attempt, button, fault, iconButton, isTouchScreen, wordsOf } from "./controls.js";
import { menu } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { Explorer } from "./explorer.js";
import { loadFormats } from "./format.js";
import { SessionPage } from "./session.js";
import { currentName, sessions, watchSessions } from "./sessions.js";
import { createSidebar } from "./sidebar.js";
import { chooseTheme, currentTheme } from "./theme.js";
import { welcomePage } from "./welcome.js";

/** @typedef {{element: HTMLElement, composer: Composer, title: () => string, choices?: () => (Choice | false)[]}} Page */

const narrow = matchMedia("(max-width: 800px)");

/** The frame around the pages. It fires "settings" when those may have changed. */
export class App extends EventTarget {
  explorer = new Explorer();
  /** @type {Page | undefined} */
  #page;
  #leaving = new AbortController();
  #title = h("h1", "name");
  #slot = h("div", "page");
  #offline = h("div", { class: "offline", role: "alert", hidden: true }, "web cannot be reached. If it was restarted, open the new address that it printed.");
  #spoken = h("div", { class: "unseen", role: "status" });
  #more = iconButton("more", "Session actions", (opener) => menu(opener, this.#page?.choices?.() ?? []));
  #toggle = iconButton("menu", "Sessions", () => this.#showSidebar(this.#sidebar.element.hidden === true));
  #sidebar = createSidebar(() => this.openSettings());
  #main = h("main");
  #hasWelcomed = false;

  /** @param {Start} start */
  constructor(start) {
    super();
    this.start = start;
    this.workspace = start.workspace;
    const files = iconButton("folder", "Files", () => this.explorer.toggle(), "files-toggle");
    fill(this.#main, h("header", {}, this.#toggle, this.#title, files, this.#more), this.#offline, this.#slot);
    const scrim = h("div", { class: "scrim", onclick: () => this.#showSidebar(false) });
    const skip = button("Skip to the message box", () => this.#page?.composer.focus(), "skip");
    fill(document.body, skip, this.#sidebar.element, scrim, this.#main, this.explorer.element, this.#spoken);
    this.#sidebar.element.addEventListener(
      "click",
      (event) => narrow.matches && /** @type {Element} */ (event.target).closest("a") && this.#showSidebar(false),
    );
    narrow.addEventListener("change", () => this.#showSidebar(!narrow.matches, false));
    this.#showSidebar(!narrow.matches, false);
    sessions.addEventListener("change", () => this.#drawTitle());
    addEventListener("hashchange", () => this.#route());
    addEventListener("keydown", (event) => this.#press(event));
    this.#takeDrops();
    this.#route();
    watchSessions();
    loadFormats();
  }

  /** @param {boolean} shown */
  #showSidebar(shown, movesFocus = true) {
    this.#sidebar.element.hidden = !shown;
    this.#toggle.ariaExpanded = String(shown);
    this.#main.inert = shown && narrow.matches;
    if (movesFocus && narrow.matches) (shown ? this.#sidebar.element.querySelector("a") : this.#toggle)?.focus();
  }

  #route() {
    this.#leaving.abort();
    this.#leaving = new AbortController();
    const [name, left] = [currentName(), this.#leaving.signal];
    this.#page = name ? new SessionPage(this, name, left) : welcomePage(this, left);
    fill(this.#slot, this.#page.element);
    this.#more.hidden = !name;
    this.#drawTitle();
    this.focusMessage();
  }

  #drawTitle() {
    const [title, asks] = [this.#page?.title() ?? "", Object.values(sessions.activity).includes("asking")];
    const inTab = (asks ? "● " : "") + (title ? `${title} · kumi` : "kumi");
    // The list changes with each step, and even the same text would have the page laid out and painted again.
    if (this.#title.textContent !== title) this.#title.textContent = title;
    if (document.title !== inTab) document.title = inTab;
    this.#offline.hidden = sessions.isUp;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (document.querySelector("dialog[open]")) return;
    if (event.key === "Escape" && this.#main.inert) this.#showSidebar(false);
    const search = () => {
      this.#showSidebar(true, false);
      this.#sidebar.search.select();
    };
    /** @type {Record<string, () => unknown>} */
    const shortcuts = event.shiftKey ? { o: () => location.assign("#/"), e: () => this.explorer.toggle() } : { k: search, ",": this.openSettings };
    const shortcut = (event.ctrlKey || event.metaKey) && !event.altKey && shortcuts[event.key?.toLowerCase()];
    if (!shortcut) return;
    event.preventDefault();
    attempt(shortcut);
  }

  #takeDrops() {
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        this.#main.classList.toggle("dropping", type === "dragover");
        if (type === "drop") this.#page?.composer.attach([...event.dataTransfer.files]);
      });
    }
  }

  /** On a touch screen the keyboard would cover the page. */
  focusMessage() {
    if (!isTouchScreen()) this.#page?.composer.focus();
  }

  /** Says something to a screen reader. @param {string} text */
  announce(text) {
    fill(this.#spoken, h("p", {}, text));
  }

  openSettings = async () => {
    await (await import("./settings/settings.js")).openSettings(this.start);
    this.dispatchEvent(new Event("settings"));
  };

  /** Opens the set-up unasked, but only once. */
  welcome() {
    if (!this.#hasWelcomed) attempt(this.setUp);
    this.#hasWelcomed = true;
  }

  setUp = async () => {
    this.workspace = (await (await import("./setup.js")).setUp(this.start, this.workspace)) ?? this.workspace;
    this.dispatchEvent(new Event("settings"));
    this.focusMessage();
  };
}

async function boot() {
  chooseTheme(currentTheme());
  await enter();
  return new App(await get("start"));
}

boot().catch((error) => fill(document.body, h("div", "welcome", h("div", "column", fault(wordsOf(error))))));
