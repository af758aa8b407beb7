const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const squeezed = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const front = () => $$("dialog[open]").at(-1) ?? document.body;
const times = (text) => $(".transcript").innerText.split(text).length - 1;

function shows(...args) {
  const [text, selector = "body"] = args.reverse();
  return $$(selector).some((element) => element.checkVisibility() && squeezed(element.value || element.innerText).includes(text));
}

const nameOf = (element) => squeezed(element.ariaLabel ?? element.labels?.[0]?.innerText ?? element.innerText);
const isNamed = (element, name) => nameOf(element) === name || nameOf(element).startsWith(`${name} `) || nameOf(element).startsWith(`${name}: `);

function control(name, selector) {
  const all = [...front().querySelectorAll("button, a, summary, input, textarea")];
  const usable = all.filter((element) => element.checkVisibility() && !element.matches(":disabled, [aria-busy], [inert] *") && (!selector || element.closest(selector)));
  return usable.findLast((element) => nameOf(element) === name) ?? usable.findLast((element) => isNamed(element, name));
}

function pointOf(...args) {
  const element = control(...args);
  if (!element) return false;
  element.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2 - (width === 0 ? 4 : 0), y + height / 2];
}

// The page may move before the click arrives. Until hasMissed, a click on anything else is swallowed.
function aimAt(element, x, y) {
  if (!element.contains(document.elementFromPoint(x, y))) return false;
  const aim = { armed: new AbortController(), missed: false };
  globalThis.aim = aim;
  const judge = (event) => {
    aim.armed.abort();
    aim.missed = !element.contains(event.target);
    if (!aim.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", judge, { capture: true, signal: aim.armed.signal });
  return true;
}

function hasMissed() {
  globalThis.aim?.armed.abort();
  return globalThis.aim?.missed;
}

function selectField(name) {
  const field = control(name, "input, textarea");
  field?.focus();
  field?.select();
  return field !== undefined;
}

async function copyPicture(base64) {
  const blob = new Blob([Uint8Array.fromBase64(base64)], { type: "image/png" });
  await navigator.clipboard.write([new ClipboardItem({ "image/png": blob })]);
  return true;
}

async function settled() {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  return [...document.images].every((image) => image.complete || !image.checkVisibility() || image.getBoundingClientRect().bottom < 0);
}

function layoutFaults() {
  const controls = $$("button, a, input, textarea, summary").filter((element) => element.checkVisibility());
  const nameless = controls.filter((element) => !nameOf(element) && !element.closest(".prose"));
  const outside = controls.filter((element) => element.getBoundingClientRect().right > innerWidth + 1 && !element.closest(".table"));
  const tooWide = $$("html, main, .transcript, .dialog-body, .pane").filter((element) => element.scrollWidth > element.clientWidth + 1);
  return Object.entries({ nameless, outside, tooWide })
    .flatMap(([fault, elements]) => elements.map((element) => `${fault}: ${element.outerHTML.slice(0, 150)}`))
    .join("\n");
}

// Sends twenty messages to the open session, among all else that may be asked of it.
async function storm() {
  const post = (path, body = {}) => fetch(`/api/${path}?key=${localStorage.getItem("key")}`, { method: "POST", body: JSON.stringify(body) });
  const act = (action, body) => post(`sessions/${location.hash.slice(4)}/${action}`, body);
  const others = [() => act("stop"), () => act("end-shell"), () => act("choose", { model: "mock/m" }), () => post("run/config.set", { args: ["model", "mock/m"] }), () => act("resume"), () => act("pin")];
  for (let i = 0; i < 20; i++) await Promise.all([act("send", { text: `message ${i}.` }), others[i % others.length]()]);
  return true;
}
