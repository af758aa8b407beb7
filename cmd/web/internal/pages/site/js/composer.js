/** @import {Message} from "./types.js" */
/** @import {Attached, Draft} from "./draft.js" */
import { attempt, form, iconButton, takeMessageKeys } from "./controls.js";
import { fill, h, icon } from "./dom.js";

/** The message box, which shows a draft. */
export class Composer {
  #chips = h("div", "attachments");
  #input = h("textarea", { rows: 1, "aria-label": "Message", id: "message" });
  #send = h("button", { type: "submit", class: "send" }, icon("up"));
  #stop;
  #draft;
  /** @type {Attached[]} */
  #drawn = [];
  /** Holds the controls that say where the message goes. */
  options = h("div", "options");

  /** @param {Draft} draft @param {(message: Message) => Promise<unknown>} send @param {() => unknown} stop @param {AbortSignal} left */
  constructor(draft, send, stop, left) {
    const input = this.#input;
    const picker = h("input", { type: "file", multiple: true, hidden: true });
    picker.addEventListener("change", () => {
      this.attach([...(picker.files ?? [])]);
      picker.value = "";
    });
    this.#draft = draft;
    this.#stop = iconButton("stop", "Stop", stop, "send stop");
    const clip = iconButton("clip", "Attach files", () => picker.click());
    this.element = form(() => draft.submit(send), this.#chips, input, h("div", "bar", picker, clip, this.options, this.#stop, this.#send));
    this.element.className = "composer";
    input.value = draft.text;
    input.addEventListener("input", () => draft.set(input.value));
    draft.addEventListener("change", () => this.#draw(), { signal: left });
    input.addEventListener("paste", (event) => {
      // Office programs put a picture of the text beside it.
      if (!event.clipboardData?.files.length || event.clipboardData.types.includes("text/plain")) return;
      event.preventDefault();
      this.attach([...event.clipboardData.files]);
    });
    takeMessageKeys(input, () => this.#stop.hidden || stop());
    this.setRunning(false, "");
    requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const [input, { text, files }] = [this.#input, this.#draft];
    if (input.value !== text) input.value = text;
    input.style.height = "auto";
    input.style.height = `${input.scrollHeight}px`;
    this.element.classList.toggle("empty", text.trim() === "" && files.length === 0);
    if (files !== this.#drawn) fill(this.#chips, ...files.map((file) => this.#chip(file)));
    this.#drawn = files;
  }

  /** @param {Attached} file */
  #chip(file) {
    const remove = () => {
      this.#draft.remove(file);
      this.focus();
    };
    const mark = file.picture ? h("img", { src: file.picture, alt: "" }) : icon("file");
    return h("span", "chip", mark, h("span", "name", file.name), iconButton("close", `Remove ${file.name}`, remove));
  }

  /** @param {File[]} files */
  attach(files) {
    for (const file of files) attempt(() => this.#draft.attach(file));
    this.focus();
  }

  /** @param {Message} message */
  restore(message) {
    this.focus();
    return this.#draft.restore(message);
  }

  /** @param {boolean} running @param {string} hint */
  setRunning(running, hint) {
    if (!running && document.activeElement === this.#stop) this.focus();
    this.#stop.hidden = !running;
    this.element.classList.toggle("running", running);
    this.#send.ariaLabel = running ? "Queue" : "Send";
    this.#input.placeholder = running ? "Queue a message" : hint;
  }

  focus() {
    this.#input.focus();
  }
}
