// The key is kept where only this port's pages can read it, and read anew each
// time, so that a tab goes on once another has opened a restarted server's address.
const keyName = "key";

/** Takes the key from the address, if it is the server's: any site can link here with another. */
export async function enter() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return;
  history.replaceState(null, "", "/");
  if ((await fetch(address("start", { key }))).ok) localStorage.setItem(keyName, key);
}

/** @param {string} path @param {Record<string, string>} [query] */
export const address = (path, query = {}) => `/api/${path}?${new URLSearchParams({ key: localStorage.getItem(keyName) ?? "", ...query })}`;

/** @param {string} url @param {RequestInit} options */
async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error("web cannot be reached. Is it still running?");
  });
  if (response.status === 401) throw new Error("web has been restarted. Open the new address that it printed.");
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/** @param {string} path @param {Record<string, string>} [query] @param {AbortSignal} [signal] @returns {Promise<any>} */
export const get = (path, query, signal) => request(address(path, query), { signal });

/** @param {string} path @param {object} [body] @param {AbortSignal} [signal] @returns {Promise<any>} */
export const post = (path, body = {}, signal) => request(address(path), { method: "POST", body: JSON.stringify(body), signal });

/** @param {string} name */
export const sessionPath = (name) => `sessions/${encodeURIComponent(name)}`;

/** @param {string} name @param {string} action @param {object} [body] */
export const act = (name, action, body) => post(`${sessionPath(name)}/${action}`, body);

/** @typedef {{stdin?: string, signal?: AbortSignal}} RunOptions */

/**
 * Runs one of kumi's commands, which may fail and still have data.
 * @param {string} command @param {string[]} [args] @param {RunOptions} [options]
 * @returns {Promise<{data: any, error?: string, warnings: string[]}>}
 */
export const tryRun = (command, args = [], { stdin, signal } = {}) => post(`run/${command}`, { args, stdin }, signal);

/** @param {string} command @param {string[]} [args] @param {RunOptions} [options] */
export async function run(command, args, options) {
  const outcome = await tryRun(command, args, options);
  if (outcome.error) throw new Error(outcome.error);
  return outcome;
}

/**
 * Keeps a socket open until the signal ends. The server begins each connection with all that there is.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {{hear: (news: any) => void, connected?: (isUp: boolean) => void}} listener
 */
export function follow(path, signal, { hear, connected }) {
  /** @type {WebSocket} */
  let socket;
  const connect = () => {
    if (signal.aborted) return;
    let refused = false;
    socket = new WebSocket(location.origin.replace("http", "ws") + address(path));
    socket.onopen = () => connected?.(true);
    socket.onmessage = (event) => {
      const news = JSON.parse(event.data);
      refused = Boolean(news.error);
      if (!signal.aborted) hear(news);
    };
    socket.onclose = () => {
      if (!signal.aborted && !refused) connected?.(false);
      setTimeout(connect, refused ? 5000 : 700);
    };
  };
  connect();
  signal.addEventListener("abort", () => (socket.readyState === WebSocket.CONNECTING ? socket.addEventListener("open", () => socket.close()) : socket.close()));
  return { ask: () => socket.readyState === WebSocket.OPEN && socket.send("") };
}
