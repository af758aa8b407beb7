/** @import {Attachment, Call, Item} from "./types.js" */
/** @import {Surroundings} from "./markdown.js" */
import { address } from "./api.js";
import { button, copyButton, form, iconButton, submitButton, takeMessageKeys } from "./controls.js";
import { diffView } from "./diff.js";
import { fill, h, icon } from "./dom.js";
import { spent } from "./format.js";
import { familyOf, markdown, media } from "./markdown.js";

/** @typedef {Surroundings & {resend: (id: string, text: string) => Promise<unknown>, retry: () => unknown, undo: () => unknown}} Setting */
/** @typedef {{element: HTMLElement, item: Item, grow?: (patch: Item) => void}} View */

/** @param {Item} item @param {Setting} setting @param {View} [draft] what an answer was while it grew @returns {View} */
export function itemView(item, setting, draft) {
  /** @type {(item: Item, setting: Setting, draft?: View) => View} */
  const draw = { user: question, answer, thought, call }[item.kind ?? ""] ?? aside;
  const view = draw(item, setting, draft);
  view.element.classList.add("item", `item-${item.kind}`);
  if (item.shortened) view.element.append(h("p", "note", "Only the start is shown here. The conversation has all of it."));
  return view;
}

/** @param {Attachment[]} [all] */
function attachments(all) {
  const shown = all?.map(({ file, name, mime }) => {
    const [src, family = ""] = [address("attachment", { file, name }), mime.split("/")[0]];
    if (file && ["image", "audio", "video"].includes(family)) return media(family, src, name);
    return h("a", { class: "chip", href: file ? src : undefined, download: name }, icon("file"), name);
  });
  return shown && h("div", "attachments", ...shown);
}

/** @param {Item} item @param {Setting} setting @returns {View} */
function question(item, setting) {
  const [element, text] = [h("article", { "aria-label": "You", "data-id": item.id }), item.text ?? ""];
  const editButton = iconButton("edit", "Edit and resend", () => edit(), "when-idle edit");
  const show = () =>
    fill(
      element,
      attachments(item.attachments),
      text && h("div", "bubble", text),
      h(
        "footer",
        {},
        copyButton("Copy message", () => text),
        !item.shortened && editButton,
      ),
    );
  const leave = () => {
    show();
    editButton.focus();
  };
  const edit = () => {
    const input = h("textarea", { "aria-label": "Edit the message", rows: Math.min(12, text.split("\n").length + 1) }, text);
    const loss = setting.workspace ? "All that came after it is taken back, changes to files too." : "All that came after it is set aside.";
    const editor = form(
      () => setting.resend(item.id, input.value),
      input,
      h("div", "actions", h("small", {}, loss), button("Cancel", leave), submitButton("Resend")),
    );
    takeMessageKeys(input, leave);
    fill(element, editor);
    input.focus();
    input.setSelectionRange(text.length, text.length);
  };
  show();
  return { element, item };
}

/** Leaves alone each block that is right already, which spares its layout and keeps a selection. @param {Element} prose @param {DocumentFragment} right */
function amend(prose, right) {
  const [had, wanted] = [[...prose.childNodes], [...right.childNodes]];
  for (const [i, node] of had.entries()) if (!node.isEqualNode(wanted[i] ?? null)) node.replaceWith(...wanted.slice(i, i + 1));
  for (const node of wanted.slice(had.length)) prose.append(node);
}

/** @param {Item} item @param {Setting} setting @param {View} [draft] @returns {View} */
function answer(item, setting, draft) {
  const element = draft?.element ?? h("article", { "aria-label": "Answer" }, h("div", "prose"));
  const prose = /** @type {Element} */ (element.firstElementChild);
  element.ariaBusy = item.live ? "true" : null;
  /** @type {ChildNode[]} */
  let open = [];
  const grow = (/** @type {Item} */ patch) => {
    if (patch.html === undefined) return;
    for (const node of open) node.remove();
    const rest = markdown(patch.html, setting);
    open = [...rest.childNodes];
    prose.append(markdown(patch.final ?? "", setting), rest);
  };
  if (draft) amend(prose, markdown(item.html ?? "", setting));
  else grow(item);
  const footer =
    item.ends &&
    h(
      "footer",
      {},
      copyButton("Copy answer", () => item.text ?? ""),
      iconButton("retry", "Retry", setting.retry, "when-idle when-last"),
      iconButton("undo", "Undo this turn", setting.undo, "when-idle when-last undo"),
      item.cut && h("span", "badge warning", "cut off"),
      h("small", {}, [item.model, item.usage && spent(item.usage)].filter(Boolean).join(" · ")),
    );
  if (footer) element.append(footer);
  return { element, item, grow };
}

/** @param {Item} item @returns {View} */
function thought(item) {
  const text = document.createTextNode(item.text ?? "");
  const title = h("summary", { class: item.live ? "shimmer" : undefined }, item.live ? "Thinking" : "Thought", icon("chevron"));
  return { element: h("details", "fold", title, h("div", "typed", text)), item, grow: (patch) => text.appendData(patch.text ?? "") };
}

/** @param {Item} item @param {Setting} setting @returns {View} */
function aside(item, setting) {
  const title = { system: "System prompt", summary: "Earlier messages were summarised" }[item.kind ?? ""] ?? "A note to the model";
  const body = item.html ? h("div", "prose", markdown(item.html, setting)) : h("div", "typed", item.text);
  return { element: h("details", "fold", h("summary", {}, title, icon("chevron")), body), item };
}

/** @param {Call} told @param {boolean} [live] */
function outcome({ state, status }, live) {
  if (live) return h("span", { class: "spinner", role: "img", "aria-label": "running" });
  if (status === 0) return h("span", { class: "green", role: "img", "aria-label": "succeeded" }, icon("check"));
  if (status !== undefined) return h("span", "badge error", `exit ${status}`);
  return h("span", `badge ${state}`, { unanswered: "no result", skipped: "not run", running: "left running", waiting: "waits for input" }[state]);
}

/** Programs that make media print the paths. @param {string} output @param {string} workspace */
function madeMedia(output, workspace) {
  const lines = output.length < 2000 ? output.trim().split("\n") : [];
  const paths = lines.filter((line) => familyOf(line) && !/\s\s|: /.test(line) && (!line.startsWith("/") || line.startsWith(`${workspace}/`)));
  if (!workspace || paths.length === 0 || paths.length > 4) return undefined;
  const shown = paths.map((path) => media(familyOf(path), address("files/raw", { workspace, path }), path));
  for (const each of shown) each.addEventListener("error", () => each.remove());
  return h("div", "attachments", ...shown);
}

/** @param {string} title @param {string} command */
const folded = (title, command) => h("details", "fold whole", h("summary", {}, title, icon("chevron")), h("pre", {}, command));

/** @param {Item} item @param {Setting} setting @returns {View} */
function call(item, { workspace }) {
  const told = /** @type {Call} */ (item.call);
  const [first = "", ...more] = told.subject.trim().split("\n");
  const verb = { command: "", input: "typed", wait: "waited" }[told.verb] ?? told.verb;
  const text = document.createTextNode(item.text ?? "");
  const output = h("div", "output", h("pre", {}, text));
  const whole = (more.length > 0 || first.length > 200) && folded("Whole command", told.subject);
  const element = h(
    "details",
    { class: "card", open: true },
    h("summary", {}, icon("terminal"), verb && h("span", "verb", verb), h("code", {}, first.slice(0, 200), whole && " …"), outcome(told, item.live)),
    whole,
    told.replaced && folded("Edited by you. The model had asked for", told.replaced),
    ...(told.diffs ?? []).map((diff) => diffView(diff, workspace)),
    output,
    attachments(item.attachments) ?? (!item.live && madeMedia(text.data, workspace)),
    told.notices && h("p", "note", told.notices),
  );
  const grow = (/** @type {Item} */ patch) => {
    text.appendData(patch.text ?? "");
    output.hidden = text.data.trim() === "";
  };
  grow({ id: item.id });
  return { element, item, grow };
}
