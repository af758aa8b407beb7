/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. A string among the children is always text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} [attributes] or the class alone
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * Returns what redraws an element only if its data has changed, so that focus and selection last.
 * @param {HTMLElement} element
 * @returns {(data: unknown, draw: () => Child[]) => void}
 */
export function redrawer(element) {
  let drawn = "";
  return (data, draw) => {
    const now = JSON.stringify([data]);
    if (now === drawn) return;
    drawn = now;
    const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
    fill(element, ...draw());
    if (focused) /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${CSS.escape(focused)}"]`))?.focus();
  };
}

const circle = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
const paths = {
  back: "M15 5l-7 7 7 7",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  check: "M5 12.5l4.5 4.5L19 7.5",
  chevron: "M9 6l6 6-6 6",
  circle,
  clip: "M19 11.5l-7 7a4.6 4.6 0 0 1-6.5-6.5l7.5-7.5a3 3 0 0 1 4.3 4.3l-7.3 7.3a1.4 1.4 0 0 1-2-2L14.5 7.6",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 15a1.5 1.5 0 0 1-1-1.5V6a2 2 0 0 1 2-2h7.5A1.5 1.5 0 0 1 15 5",
  done: `${circle}M8.5 12.5l2.5 2.5 4.5-5.5`,
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  edit: "M4 20l1-4.5L15.5 5a2.4 2.4 0 0 1 3.5 3.5L8.5 19zM13.5 7l3.5 3.5",
  file: "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM14 3v5h5",
  folder: "M5 5h4.5l2 2.5H19a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z",
  fork: "M6 4v16M18 4v3c0 5-12 4-12 9",
  image: "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 17l5-5 4 4 2-2 5 4M15 9h.01",
  menu: "M4 7h16M4 12h16M4 17h10",
  more: "M5 12h.5M12 12h.5M19 12h.5",
  pin: "M9 4h6l-.5 6 3.5 4H6l3.5-4zM12 14v6",
  plus: "M12 5v14M5 12h14",
  retry: "M19 5v4.5h-4.5M19 9.5A7.5 7.5 0 1 0 19.5 13",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  shield: "M12 3l7 2.5V11c0 4.5-3 8-7 10-4-2-7-5.5-7-10V5.5z",
  stop: "M8 8h8v8H8z",
  terminal: "M5 7l5 5-5 5M13 17h6",
  theme: `${circle}M12 3v18M12 8l5-3M12 13l8-4.5M12 18l9-5`,
  trash: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  undo: "M8 5L4 9l4 4M4 9h10.5a5 5 0 0 1 0 10H10",
  up: "M12 19V5M6 11l6-6 6 6",
  warning: "M12 4l9 16H3zM12 10v4.5M12 17.2v.01",
};

/** @typedef {keyof typeof paths} Icon */

/** @param {Icon} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", paths[name]);
  return svg;
}
