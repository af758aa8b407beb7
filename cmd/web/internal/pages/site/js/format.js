/** @import {Usage} from "./types.js" */

/** @type {Intl.NumberFormat | undefined} */
let compact;

/** A page's first use of Intl takes 10 to 20 ms, which is better spent while it waits for the server. */
export function loadFormats() {
  compact ??= new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  return compact;
}

/** @param {number} number */
export const count = (number) => loadFormats().format(number);

/** @param {number} number @param {string} noun */
export const several = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} amount */
export const dollars = (amount) =>
  `$${amount.toLocaleString("en", amount < 0.1 && amount > 0 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`;

/** @param {Usage} usage */
export const spent = (usage) =>
  [`${count(usage.input_tokens)} in`, `${count(usage.output_tokens)} out`, ...(usage.cost ? [dollars(usage.cost)] : [])].join(" · ");

/** @param {number} size */
export const bytes = (size) => (size < 1000 ? several(size, "byte") : size < 1e6 ? `${Math.round(size / 1e3)} KB` : `${(size / 1e6).toFixed(1)} MB`);

/** @param {string} path */
export const baseName = (path) => path.split("/").findLast(Boolean) ?? "/";

/** @param {string} path @param {string} folder */
export const within = (path, folder) => (path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
