/** @import {Message} from "./types.js" */
import { attempt, form, iconButton } from "./controls.js";
import { fill, h, icon } from "./dom.js";

const mostBytes = 200 << 20;

/** @param {Blob} file @returns {Promise<string>} */
function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).slice(String(reader.result).lastIndexOf(",") + 1));
    reader.onerror = () => reject(new Error("That cannot be read. Attach files, and not a folder."));
    reader.readAsDataURL(file);
  });
}

/** The message box. What is typed outlasts a reload, and stays until the server has it. */
export class Composer {
  /** @type {{name: string, data: string, size: number, chip: HTMLElement}[]} */
  #attached = [];
  #chips = h("div", "attachments");
  #input = h("textarea", { rows: 1, "aria-label": "Message", id: "message" });
  #send = h("button", { type: "submit", class: "send" }, icon("up"));
  #stop;
  #draftKey;
  /** Holds the controls that say where the message goes. */
  options = h("div", "options");

  /** @param {string} name the session's @param {(message: Message) => Promise<unknown>} send @param {() => unknown} stop */
  constructor(name, send, stop) {
    const input = this.#input;
    const picker = h("input", { type: "file", multiple: true, hidden: true });
    picker.addEventListener("change", () => {
      this.attach([...(picker.files ?? [])]);
      picker.value = "";
    });
    this.#stop = iconButton("stop", "Stop", stop, "send stop");
    const clip = iconButton("clip", "Attach files", () => picker.click());
    this.element = form(() => this.#submit(send), this.#chips, input, h("div", "bar", picker, clip, this.options, this.#stop, this.#send));
    this.element.className = "composer";
    this.#draftKey = `draft ${name}`;
    input.value = sessionStorage.getItem(this.#draftKey) ?? "";
    input.addEventListener("input", () => this.#changed());
    input.addEventListener("paste", (event) => {
      // Office programs put a picture of the text beside it.
      if (!event.clipboardData?.files.length || event.clipboardData.types.includes("text/plain")) return;
      event.preventDefault();
      this.attach([...event.clipboardData.files]);
    });
    input.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape" && !this.#stop.hidden) attempt(stop);
      if (event.key !== "Enter" || event.shiftKey || matchMedia("(pointer: coarse)").matches) return;
      event.preventDefault();
      this.element.requestSubmit();
    });
    this.setRunning(false, "");
    requestAnimationFrame(() => this.#changed());
  }

  /** @param {(message: Message) => Promise<unknown>} send */
  async #submit(send) {
    const [text, attached] = [this.#input.value, this.#attached];
    if (text.trim() === "" && attached.length === 0) return;
    this.#input.value = "";
    this.#attached = [];
    this.#changed();
    const message = { text, attachments: attached.map(({ name, data }) => ({ name, data })) };
    // The box is free at once for the next message, which the server gets after this one.
    this.#sending = this.#sending.then(() =>
      attempt(() =>
        send(message).catch((error) => {
          this.restore(message);
          throw error;
        }),
      ),
    );
  }

  #sending = Promise.resolve();

  #changed() {
    const input = this.#input;
    input.style.height = "auto";
    input.style.height = `${input.scrollHeight}px`;
    this.element.classList.toggle("empty", input.value.trim() === "" && this.#attached.length === 0);
    fill(this.#chips, ...this.#attached.map(({ chip }) => chip));
    try {
      sessionStorage.setItem(this.#draftKey, input.value);
    } catch {
      sessionStorage.removeItem(this.#draftKey); // too large to keep
    }
  }

  /** @param {File[]} files */
  attach(files) {
    attempt(async () => {
      for (const file of files) {
        if (this.#attached.reduce((sum, each) => sum + each.size, file.size) > mostBytes)
          throw new Error(`${file.name} is too large: a message may have 200 MB.`);
        this.#add(file.name, await inBase64(file), file.type.startsWith("image/") ? URL.createObjectURL(file) : "");
      }
    });
    this.focus();
  }

  /** @param {string} name @param {string} data @param {string} [picture] */
  #add(name, data, picture) {
    const remove = () => {
      this.#attached = this.#attached.filter((each) => each.chip !== chip);
      this.#changed();
      this.focus();
    };
    const thumbnail = picture && h("img", { src: picture, alt: "", onload: () => URL.revokeObjectURL(picture) });
    const chip = h("span", "chip", thumbnail || icon("file"), h("span", "name", name), iconButton("close", `Remove ${name}`, remove));
    this.#attached.push({ name, data, size: data.length * 0.75, chip });
    this.#changed();
  }

  /** Puts a message back, before what has been typed since. @param {Message} message */
  restore({ text, attachments }) {
    this.#input.value = [text, this.#input.value].filter(Boolean).join("\n");
    for (const { name, data } of attachments) if (data) this.#add(name, data);
    this.#changed();
    this.focus();
  }

  /** Takes text out again, unless the user has changed it. @param {string} text */
  retract(text) {
    if (this.#input.value === text) this.#input.value = "";
    this.#changed();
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
