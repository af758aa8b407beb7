/** @import {Message} from "./types.js" */
import { attempt } from "./controls.js";

/** @typedef {{name: string, size: number, data: Promise<string>, picture?: string}} Attached */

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

/** @type {Map<string, Draft>} */
const drafts = new Map();

// A tab has its own text, which outlasts a reload. A new tab starts from what was typed last in any.
const stores = [sessionStorage, localStorage];

/** @param {string} name @param {string} text */
function keep(name, text) {
  for (const store of stores) {
    store.removeItem(`draft ${name}`);
    try {
      if (text) store.setItem(`draft ${name}`, text);
    } catch {
      // It is too large to keep.
    }
  }
}

// Only the text would outlast the tab.
addEventListener("beforeunload", (event) => [...drafts.values()].some((draft) => draft.files.length + draft.underWay > 0) && event.preventDefault());

/** @param {string} name the session's, or "" for a new one */
export const draftOf = (name) => drafts.get(name) ?? new Draft(name);

/** What has been typed and attached for a session, whichever page is open, until the server has it. It fires "change". */
export class Draft extends EventTarget {
  /** @type {Attached[]} */
  files = [];
  underWay = 0;
  #sending = Promise.resolve();
  #name;

  /** @param {string} name */
  constructor(name) {
    super();
    this.#name = name;
    this.text = stores.map((store) => store.getItem(`draft ${name}`)).find(Boolean) ?? "";
    drafts.set(name, this);
  }

  /** @param {string} text @param {Attached[]} [files] */
  set(text, files = this.files) {
    [this.text, this.files] = [text, files];
    keep(this.#name, text);
    this.dispatchEvent(new Event("change"));
  }

  /** Follows a new session to its name. @param {string} name */
  moveTo(name) {
    keep(this.#name, "");
    drafts.delete(this.#name);
    drafts.set(name, this);
    this.#name = name;
    this.set(this.text);
  }

  /** @param {File} file */
  async attach(file) {
    if (this.files.reduce((sum, each) => sum + each.size, file.size) > mostBytes) throw new Error(`${file.name} is too large: a message may have 200 MB.`);
    const attached = { name: file.name, size: file.size, data: inBase64(file), picture: file.type.startsWith("image/") ? URL.createObjectURL(file) : "" };
    this.set(this.text, [...this.files, attached]);
    await attached.data.catch((error) => {
      this.remove(attached);
      throw error;
    });
  }

  /** @param {Attached} file */
  remove(file) {
    if (file.picture) URL.revokeObjectURL(file.picture);
    const others = this.files.filter((each) => each !== file);
    this.set(this.text, others);
  }

  /** Puts a message back, before what has been typed since. Returns what takes it out again, unless it has been changed. @param {Message} message */
  restore({ text, attachments }) {
    const files = attachments.map(({ name, data = "" }) => ({ name, size: data.length * 0.75, data: Promise.resolve(data) }));
    this.#prepend(text, files);
    return () => {
      if (this.text === text) this.set("");
      for (const file of files) this.remove(file);
    };
  }

  /** @param {string} text @param {Attached[]} files */
  #prepend(text, files) {
    this.set([text, this.text].filter(Boolean).join("\n"), [...files, ...this.files]);
  }

  /** It is free at once for the next message, which the server gets after this one. @param {(message: Message) => Promise<unknown>} send */
  submit(send) {
    const { text, files } = this;
    if (text.trim() === "" && files.length === 0) return;
    this.set("", []);
    this.underWay++;
    const deliver = async () => {
      try {
        await send({ text, attachments: await Promise.all(files.map(async ({ name, data }) => ({ name, data: await data }))) });
        for (const file of files) this.remove(file);
      } catch (error) {
        this.#prepend(text, files);
        throw error;
      } finally {
        this.underWay--;
      }
    };
    this.#sending = this.#sending.then(() => attempt(deliver));
  }
}
