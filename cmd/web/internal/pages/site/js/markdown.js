import { address } from "./api.js";
import { copyButton } from "./controls.js";
import { h, icon } from "./dom.js";

/** @typedef {{workspace: string, folder?: string, openFile: (path: string) => void}} Surroundings */

// The one way from a string to elements that the page's policy leaves. Only the server's HTML goes through it.
const policy = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("markdown", { createHTML: (/** @type {string} */ html) => html });

/** @param {string} html @param {Surroundings} around */
export function markdown(html, around) {
  const template = h("template");
  template.innerHTML = policy?.createHTML(html) ?? html;
  const { content } = template;
  for (const block of content.querySelectorAll(":not(pre, pre *, li *, blockquote *):is(p, ul, ol, blockquote, table, h1, h2, h3, h4, h5, h6)"))
    block.setAttribute("dir", "auto");
  for (const pre of content.querySelectorAll("pre")) {
    const copy = copyButton("Copy code", () => pre.textContent.replace(/\n$/, ""));
    const block = h("div", "code", h("div", "code-head", h("span", {}, pre.dataset.language ?? ""), copy));
    pre.replaceWith(block);
    block.append(pre);
  }
  for (const table of content.querySelectorAll("table")) {
    const scroller = h("div", "table");
    table.replaceWith(scroller);
    scroller.append(table);
  }
  for (const link of content.querySelectorAll("a")) {
    if (link.dataset.path === undefined) leadOut(link);
    else leadIn(link, link.dataset.path, around);
  }
  return content;
}

/** An image from elsewhere stays a link, since merely loading it would send its address away. @param {HTMLAnchorElement} link */
function leadOut(link) {
  Object.assign(link, { target: "_blank", rel: "noopener noreferrer", title: link.href });
  if (!link.classList.contains("image")) return;
  link.prepend(icon("image"));
  link.append(h("small", {}, link.host));
}

/** @param {HTMLAnchorElement} link @param {string} written @param {Surroundings} around */
function leadIn(link, written, { workspace, folder, openFile }) {
  let path = written.replace(/(#.*|(:\d+)+)$/, "");
  try {
    path = decodeURI(path);
  } catch {
    // Then its % stands for itself.
  }
  if (folder && !path.startsWith("/")) path = `${folder}/${path}`;
  if (!workspace) return link.replaceWith(...link.childNodes);
  link.addEventListener("click", (event) => {
    event.preventDefault();
    openFile(path);
  });
  const family = familyOf(path);
  if (!family || (family === "image" && !link.classList.contains("image"))) return;
  const shown = media(family, address("files/raw", { workspace, path }), link.textContent);
  if (family !== "image") link.after(shown);
  else link.replaceWith(shown);
  shown.addEventListener("error", () => shown.replaceWith(...(family === "image" ? [link] : [])));
}

/** @param {string} path */
export function familyOf(path) {
  if (/\.(png|jpe?g|gif|webp|avif|svg|bmp)$/i.test(path)) return "image";
  if (/\.(mp3|wav|ogg|opus|m4a|flac|aac)$/i.test(path)) return "audio";
  return /\.(mp4|webm|mov)$/i.test(path) ? "video" : "";
}

/** @param {string} family @param {string} src @param {string} name */
export function media(family, src, name) {
  if (family === "image") return h("img", { class: "media", src, alt: name, title: name, loading: "lazy" });
  return h(family === "audio" ? "audio" : "video", { class: "media", src, controls: true, preload: "metadata", "aria-label": name });
}
