/** @import {Update} from "./types.js" */
/** @import {Setting, View} from "./items.js" */
import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { itemView } from "./items.js";

/** The scrolling list of a conversation's items, with whatever is under way at its end. */
export class Transcript {
  /** @type {View[]} */
  views = [];
  #list = h("div", "items");
  #follows = true;
  #setting;
  #earlier;
  #scroller;

  /** @param {Setting} setting @param {HTMLElement} tail @param {() => void} askEarlier @param {AbortSignal} left */
  constructor(setting, tail, askEarlier, left) {
    this.#setting = setting;
    this.#earlier = button("Show earlier messages", askEarlier, "earlier");
    this.#earlier.hidden = true;
    const column = h("div", "column", this.#earlier, this.#list, tail);
    const scroller = h("div", { class: "transcript", tabindex: 0, role: "region", "aria-label": "Conversation" }, column);
    const jump = iconButton("down", "Go to the end", () => this.toEnd(), "jump");
    this.#scroller = scroller;
    this.element = h("div", "transcript-frame", scroller, jump);
    jump.hidden = true;
    let lastTop = 0;
    scroller.addEventListener("scroll", () => {
      const below = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
      // Growth alone must not let go of the end; only the user's scrolling up does.
      this.#follows = below < 8 || (this.#follows && scroller.scrollTop >= lastTop);
      lastTop = scroller.scrollTop;
      jump.hidden = this.#follows || below < 200;
      if (scroller.scrollTop < 600 && !this.#follows && !this.#earlier.hidden && !this.#asked) {
        this.#asked = true;
        askEarlier();
      }
    });
    // What the user unfolds should stay where it is.
    this.#list.addEventListener("click", (event) => {
      if (/** @type {Element} */ (event.target).closest("summary") && scroller.scrollHeight > scroller.clientHeight) this.#follows = false;
    });
    const resized = new ResizeObserver(() => this.#follows && this.toEnd());
    resized.observe(column);
    resized.observe(scroller);
    left.addEventListener("abort", () => resized.disconnect());
  }

  #asked = false;

  toEnd() {
    this.#follows = true;
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  /** @param {Update} update */
  apply({ items, keep, earlier }) {
    if (!items) return;
    const anchor = this.#follows || keep > 0 ? undefined : this.views[0]?.element;
    const anchorTop = anchor?.getBoundingClientRect().top ?? 0;
    const draftAt = this.views.length - 1;
    const growing = this.views.slice(keep).findLast(({ item }) => item.id.startsWith("draft ") && !items.some(({ id }) => id === item.id));
    const old = new Map(this.views.splice(keep).map((view) => [view.item.id, view]));
    const wasThinking = [...old.values()].some(({ item, element }) => item.id.startsWith("thought ") && element.hasAttribute("open"));
    for (const patch of items) {
      const known = old.get(patch.id);
      // A new connection sends every item again, which must not close one that is being edited.
      if (known && (!patch.kind || known.element.querySelector("textarea"))) {
        old.delete(patch.id);
        known.grow?.(patch);
        this.views.push(known);
        continue;
      }
      // Only at the same place can a stored answer take over its draft's element, since none is moved.
      const draft = patch.kind === "answer" && !patch.live && !known && this.views.length === draftAt ? growing : undefined;
      if (draft) old.delete(draft.item.id);
      const view = itemView(patch, this.#setting, draft);
      if (known) view.element.toggleAttribute("open", known.element.hasAttribute("open"));
      else if (patch.kind === "thought" && wasThinking) view.element.toggleAttribute("open", true);
      this.views.push(view);
    }
    for (const { element } of old.values()) element.remove();
    // Moving an element would stop its audio and drop its focus, so only new ones are put in.
    /** @type {HTMLElement | null} */
    let next = null;
    for (const { element } of this.views.slice(keep).reverse()) {
      if (!element.parentNode) this.#list.insertBefore(element, next);
      next = element;
    }
    this.#earlier.hidden = !earlier;
    this.#asked = false;
    if (anchor?.isConnected) this.#scroller.scrollTop += anchor.getBoundingClientRect().top - anchorTop;
  }

  /** @param {(id: string) => boolean} canResend */
  markEditable(canResend) {
    for (const { item, element } of this.views) if (item.kind === "user") element.classList.toggle("fixed", !canResend(item.id));
  }
}
