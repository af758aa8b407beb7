/** @import {Child, Icon} from "./dom.js" */
import { fill, h, icon } from "./dom.js";

/**
 * Says something in passing. An error stays until it is closed.
 * @param {string} text
 * @param {{error?: boolean, action?: [string, () => unknown]}} [options]
 */
export function toast(text, { error = false, action } = {}) {
  document.querySelector(".toast")?.remove();
  /** @type {() => void} */
  const close = () => element.remove();
  const element = h(
    "div",
    { class: error ? "toast error" : "toast", role: error ? "alert" : "status", popover: "manual" },
    h("span", {}, text),
    action && button(action[0], () => Promise.resolve(close()).then(action[1])),
    iconButton("close", "Dismiss", close),
  );
  // All that is outside an open dialog is inert.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  element.showPopover();
  if (!error) setTimeout(close, 8000);
}

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Runs what the user has asked for, and shows its failure.
 * @param {() => unknown} act
 */
export async function attempt(act) {
  try {
    await act();
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) toast(wordsOf(error), { error: true });
  }
}

/**
 * Returns a listener that is deaf while its last call is under way. Disabling the control would drop the focus.
 * @param {(control: HTMLElement) => unknown} act
 */
function once(act) {
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    await attempt(() => act(control));
    control.ariaBusy = null;
  };
}

/** @param {Child | Child[]} label @param {(control: HTMLElement) => unknown} act @param {string} [style] */
export const button = (label, act, style = "") => h("button", { type: "button", class: `button ${style}`, onclick: once(act) }, ...[label].flat());

/** @param {Icon} name @param {string} label @param {(control: HTMLElement) => unknown} act @param {string} [style] */
export const iconButton = (name, label, act, style = "") =>
  h("button", { type: "button", class: `icon-button ${style}`, "aria-label": label, title: label, onclick: once(act) }, icon(name));

/** Has Enter submit the form of a message's box, but not on a touch screen. @param {HTMLTextAreaElement} input @param {() => unknown} onEscape */
export function takeMessageKeys(input, onEscape) {
  input.addEventListener("keydown", (event) => {
    // Safari has ended a composition before the key that ends it comes.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") attempt(onEscape);
    if (event.key !== "Enter" || event.shiftKey || isTouchScreen()) return;
    event.preventDefault();
    input.form?.requestSubmit();
  });
}

export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;

/** @param {() => unknown} submit @param {...Child} children */
export const form = (submit, ...children) => h("form", { onsubmit: once(submit) }, ...children);

/** @param {string} label @param {string} [style] */
export const submitButton = (label, style = "primary") => h("button", { type: "submit", class: `button ${style}` }, label);

/** @param {string} label @param {HTMLElement} control @param {Child} [hint] */
export const field = (label, control, hint) => h("label", "field", h("span", {}, label), control, hint && h("small", {}, hint));

/** @param {Record<string, string | boolean | undefined>} [attributes] */
export const textInput = (attributes) => h("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

/** @param {string} text */
export const progress = (text) => h("p", { class: "progress", role: "status" }, h("span", "spinner"), text);

/** @param {string} text @param {...Child} actions */
export const fault = (text, ...actions) => h("div", { class: "callout error", role: "alert" }, icon("warning"), h("p", {}, text), ...actions);

/** @param {string} label @param {() => string} text */
export function copyButton(label, text) {
  return iconButton("copy", label, async (control) => {
    if (!navigator.clipboard) throw new Error("This browser copies only over HTTPS or from localhost; select the text instead.");
    await navigator.clipboard.writeText(text());
    fill(control, icon("check"));
    setTimeout(() => fill(control, icon("copy")), 1500);
  });
}

/**
 * Moves the focus among an element's controls with the arrow keys.
 * @param {HTMLElement} element
 * @param {string} selector
 */
export function roam(element, selector) {
  element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const controls = /** @type {HTMLElement[]} */ ([...element.querySelectorAll(selector)]).filter((control) => control.checkVisibility());
    event.preventDefault();
    controls.at((controls.indexOf(/** @type {HTMLElement} */ (document.activeElement)) + step) % controls.length)?.focus();
  });
}
