/** @import {Child, Icon} from "./dom.js" */
import { attempt, button, form, iconButton, roam, submitButton, textInput } from "./controls.js";
import { h, icon } from "./dom.js";

/**
 * Opens a dialog, and gives what it was closed with: undefined after Escape.
 * @template Value
 * @param {string} title
 * @param {string} style
 * @param {(close: (value?: Value) => void, closed: AbortSignal) => Child[]} draw
 * @returns {Promise<Value | undefined>}
 */
export function dialog(title, style, draw) {
  return new Promise((resolve) => {
    const closed = new AbortController();
    const element = h("dialog", { class: style, "aria-label": title });
    const close = (/** @type {Value | undefined} */ value) => {
      element.close();
      element.remove();
      closed.abort();
      resolve(value);
    };
    element.addEventListener("close", () => close(undefined));
    element.append(
      h("h2", {}, title),
      h("div", "dialog-body", ...draw(close, closed.signal)),
      iconButton("close", "Close", () => close(undefined), "dialog-close"),
    );
    document.body.append(element);
    element.showModal();
  });
}

/** @param {string} title @param {string} text @param {string} verb */
export async function confirm(title, text, verb) {
  const answer = await dialog(title, "small", (/** @type {(yes?: boolean) => void} */ close) => [
    h("p", {}, text),
    h(
      "div",
      "actions",
      button("Cancel", () => close(false)),
      button(verb, () => close(true), "danger"),
    ),
  ]);
  return answer === true;
}

/** @param {string} title @param {string} value @returns {Promise<string | undefined>} */
export function askText(title, value) {
  return dialog(title, "small", (close) => {
    const input = textInput({ value, "aria-label": title });
    queueMicrotask(() => input.select());
    return [form(() => close(input.value), input, h("div", "actions", submitButton("Save")))];
  });
}

/** @typedef {{label: string, act: () => unknown, icon?: Icon, hint?: string, chosen?: boolean, danger?: boolean}} Choice */

/** @param {HTMLElement} opener @param {(Choice | false)[]} choices */
export function menu(opener, choices) {
  const element = h("div", { class: "menu", role: "menu", popover: "auto" });
  for (const choice of choices.filter((each) => each !== false)) {
    const onclick = () => {
      element.hidePopover();
      attempt(choice.act);
    };
    const words = h("span", {}, choice.label, choice.hint && h("small", {}, choice.hint));
    const role = choice.chosen === undefined ? { role: "menuitem" } : { role: "menuitemradio", "aria-checked": String(choice.chosen) };
    const mark = icon(choice.icon ?? (choice.chosen ? "done" : "circle"));
    element.append(h("button", { type: "button", ...role, class: choice.danger ? "danger" : undefined, onclick }, mark, words));
  }
  roam(element, "button");
  element.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "closed") return;
    if (element.contains(document.activeElement)) opener.focus();
    setTimeout(() => element.remove());
  });
  element.addEventListener("keydown", (event) => event.key === "Tab" && element.hidePopover());
  (opener.closest("dialog") ?? document.body).append(element);
  element.showPopover();
  const { left, top, bottom } = opener.getBoundingClientRect();
  element.style.left = `${Math.max(8, Math.min(left, innerWidth - element.offsetWidth - 8))}px`;
  element.style.top = `${bottom + element.offsetHeight + 12 < innerHeight ? bottom + 4 : Math.max(8, top - element.offsetHeight - 4)}px`;
  element.querySelector("button")?.focus();
}
