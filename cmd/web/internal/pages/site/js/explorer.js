/** @import {Diff, Folder} from "./types.js" */
import { address, get } from "./api.js";
import { attempt, button, fault, iconButton, roam, wordsOf } from "./controls.js";
import { hunks, tally } from "./diff.js";
import { fill, h, icon, redrawer } from "./dom.js";
import { baseName, bytes } from "./format.js";
import { markdown, media } from "./markdown.js";

/** @typedef {{path: string, size: number, modified?: number, media?: string, source?: string, document?: string, note?: string}} Preview */
/** @typedef {{path: string, depth: number, folder?: boolean, open?: boolean, note?: string}} Row */

/** The panel of a workspace's files. */
export class Explorer {
  #workspace = "";
  /** @type {Diff[]} */
  #changes = [];
  #changesError = "";
  /** @type {Set<string>} */
  #unfolded = new Set();
  #file = "";
  #previewed = "";
  #loading = new AbortController();
  #head = h("header");
  #tree = h("div", "tree");
  #preview = h("div", "preview");
  #drawTree = redrawer(this.#tree);
  element = h("aside", { class: "explorer", "aria-label": "Files", hidden: true }, this.#head, this.#tree, this.#preview);

  constructor() {
    roam(this.#tree, "button");
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && (this.#file ? this.#back() : this.toggle()));
  }

  /** Also reads the files anew. @param {string} workspace @param {Diff[]} changes @param {string} [changesError] */
  show(workspace, changes, changesError = "") {
    if (workspace !== this.#workspace) [this.#file, this.#unfolded] = ["", new Set()];
    [this.#workspace, this.#changes, this.#changesError] = [workspace, changes, changesError];
    attempt(() => this.#refresh());
  }

  async toggle() {
    if (!this.element.hidden) {
      this.element.hidden = true;
      /** @type {HTMLElement | null} */ (document.querySelector(".files-toggle"))?.focus();
      return;
    }
    await this.open(this.#file);
  }

  /** @param {string} file or "" for the tree */
  async open(file) {
    this.element.hidden = false;
    this.#file = file;
    await this.#refresh();
    (file ? this.#head : this.#tree).querySelector("button")?.focus();
  }

  async #back() {
    const file = this.#file;
    await this.open("");
    /** @type {HTMLElement | null} */ (this.#tree.querySelector(`[data-key$="${CSS.escape(` ${file}`)}"]`))?.focus();
  }

  async #refresh() {
    this.#loading.abort();
    if (this.element.hidden || !this.#workspace) return;
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    await (this.#file ? this.#showFile(signal) : this.#showTree(signal));
    this.#tree.hidden = Boolean(this.#file);
    this.#preview.hidden = !this.#file;
    this.element.classList.toggle("wide", Boolean(this.#file));
  }

  #closeButton() {
    return iconButton("close", "Close the files", () => this.toggle());
  }

  /** @param {string} path @param {number} depth @param {AbortSignal} signal @returns {Promise<Row[]>} */
  async #rowsOf(path, depth, signal) {
    try {
      /** @type {Folder} */
      const { entries, more } = await get("files/list", { workspace: this.#workspace, path }, signal);
      const rows = entries.map(async ({ name, folder }) => {
        const row = { path: path ? `${path}/${name}` : name, depth, folder, open: false };
        row.open = Boolean(folder) && this.#unfolded.has(row.path);
        return [row, ...(row.open ? await this.#rowsOf(row.path, depth + 1, signal) : [])];
      });
      const note = more > 0 ? `${more} more are not listed.` : entries.length === 0 && "Empty";
      return [...(await Promise.all(rows)).flat(), ...(note ? [{ path, depth, note }] : [])];
    } catch (error) {
      signal.throwIfAborted();
      return [{ path, depth, note: wordsOf(error) }];
    }
  }

  /** @param {Row} row */
  #rowView({ path, depth, folder, open, note }) {
    const change = this.#changes.find((each) => (folder ? each.path.startsWith(`${path}/`) : each.path === path));
    const unfold = () => {
      if (!this.#unfolded.delete(path)) this.#unfolded.add(path);
      return this.#refresh();
    };
    const mark =
      change && (folder ? h("span", { class: "dot", role: "img", "aria-label": "has changes" }) : h("span", `badge ${change.action}`, change.action));
    const element = note
      ? h("p", "note", note)
      : button([icon(folder ? "chevron" : "file"), h("span", "name", baseName(path)), mark], folder ? unfold : () => this.open(path), "row");
    element.dataset.key = `tree ${path}`;
    if (folder) element.ariaExpanded = String(open);
    element.style.paddingLeft = `${0.5 + depth}rem`;
    return element;
  }

  /** @param {AbortSignal} signal */
  async #showTree(signal) {
    const rows = await this.#rowsOf("", 0, signal);
    fill(this.#preview);
    this.#previewed = "";
    fill(
      this.#head,
      icon("folder"),
      h("h2", { class: "name", title: this.#workspace }, baseName(this.#workspace)),
      iconButton("retry", "Refresh", () => this.#refresh()),
      this.#closeButton(),
    );
    const changed = (/** @type {Diff} */ diff) => {
      if (!diff.path) return h("p", "note", diff.text);
      const element = button(
        [icon("file"), h("span", "name", diff.path), diff.action !== "modified" && h("span", `badge ${diff.action}`, diff.action), tally([diff])],
        () => this.open(diff.path),
        "row",
      );
      element.dataset.key = `change ${diff.path}`;
      return element;
    };
    this.#drawTree([rows, this.#changes, this.#changesError], () => [
      this.#changesError && fault(this.#changesError),
      this.#changes.length > 0 &&
        h(
          "section",
          "changed",
          h("h3", {}, "Changed by the last turn"),
          ...this.#changes.slice(0, 500).map(changed),
          this.#changes.length > 500 && h("p", "note", `${this.#changes.length - 500} more`),
        ),
      h("section", "files", h("h3", {}, "Files"), h("div", {}, ...rows.map((row) => this.#rowView(row)))),
    ]);
  }

  /** @param {AbortSignal} signal */
  async #showFile(signal) {
    const query = { workspace: this.#workspace, path: this.#file };
    /** @type {Preview} */
    const file = await get("files/preview", query, signal).catch((error) => {
      signal.throwIfAborted();
      return { path: query.path, size: -1, note: wordsOf(error) };
    });
    const change = this.#changes.find(({ path }) => path === file.path);
    // The reader keeps the place while the agent works on other files. A page may have changed through those that it names.
    const now = JSON.stringify([query, file, change]);
    if (now === this.#previewed && file.media !== "page") return;
    this.#previewed = now;
    const around = {
      workspace: query.workspace,
      folder: file.path.split("/").slice(0, -1).join("/"),
      openFile: (/** @type {string} */ path) => attempt(() => this.open(path)),
    };
    /** @type {[string, false | "" | undefined | (() => Node)][]} */
    const ways = [
      ["Changes", change?.text && (() => hunks(change.text))],
      ["Preview", file.media === "page" && (() => h("iframe", { sandbox: true, src: address("files/page", query), title: file.path }))],
      ["Preview", file.media && file.media !== "page" && (() => media(file.media ?? "", `${address("files/raw", query)}&at=${file.modified}`, file.path))],
      ["Preview", file.document && (() => h("div", "prose", markdown(file.document ?? "", around)))],
      ["Source", file.source && (() => h("div", "source", markdown(file.source ?? "", around)))],
    ];
    const body = h("div", { class: "preview-body", tabindex: 0, role: "region", "aria-label": file.path });
    const tabs = ways.flatMap(([label, draw]) => {
      if (!draw) return [];
      return button(label, (chosen) => {
        for (const tab of tabs) tab.ariaPressed = String(tab === chosen);
        fill(body, draw());
      });
    });
    tabs[0]?.click();
    const download =
      file.size >= 0 &&
      h(
        "a",
        { class: "icon-button", href: address("files/raw", query), download: baseName(file.path), "aria-label": "Download", title: "Download" },
        icon("download"),
      );
    fill(
      this.#head,
      iconButton("back", "Back to the files", () => this.#back()),
      h("h2", { class: "name", title: file.path }, file.path),
      download,
      this.#closeButton(),
    );
    const bar = h("div", "preview-bar", tabs.length > 1 && h("div", "segments", ...tabs), file.size >= 0 && h("small", {}, bytes(file.size)));
    fill(this.#preview, bar, file.note && change?.action !== "deleted" && h("p", "note", file.note), body);
  }
}
