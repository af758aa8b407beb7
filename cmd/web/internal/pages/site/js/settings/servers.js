/** @import {Pane} from "./parts.js" */
import { run } from "../api.js";
import { button, field, form, iconButton, submitButton, textInput, toast } from "../controls.js";
import { confirm, dialog, menu } from "../dialogs.js";
import { h } from "../dom.js";
import { several } from "../format.js";
import { change, entries, entry } from "./parts.js";

/** @typedef {{name: string, value: string}} Pair */
/** @typedef {{name: string, target: string, project?: boolean, disabled?: boolean, error?: string, env?: Pair[], headers?: Pair[]}} Server */

/** Lines that are as they were are not sent, so a hidden secret keeps its value. @param {Pair[]} pairs @param {string} separator */
function pairsBox(pairs, separator) {
  const before = pairs.map(({ name, value }) => name + separator + value);
  const input = h("textarea", { rows: 2, spellcheck: "false" }, before.join("\n"));
  const lines = () => input.value.split("\n").flatMap((line) => line.trim() || []);
  const kept = () => lines().map((line) => line.split(separator.trim())[0]?.trim());
  return {
    input,
    set: () => lines().filter((line) => !before.includes(line)),
    unset: () => pairs.map(({ name }) => name).filter((name) => !kept().includes(name)),
  };
}

/** @param {Server} [server] */
function editServer(server) {
  return dialog(server ? `Edit ${server.name}` : "Add an MCP server", "medium", (close) => {
    const name = textInput({ value: server?.name, required: true });
    const target = textInput({ value: server?.target, required: true, placeholder: "npx -y a-server, or https://…" });
    const [env, headers] = [pairsBox(server?.env ?? [], "="), pairsBox(server?.headers ?? [], ": ")];
    const save = async () => {
      const removed = server && { unset_env: env.unset(), unset_headers: headers.unset() };
      const definition = { target: target.value === server?.target ? undefined : target.value, env: env.set(), headers: headers.set(), ...removed };
      await change(server ? "mcp.edit" : "mcp.add", [name.value], { stdin: JSON.stringify(definition) });
      close();
    };
    return [
      form(
        save,
        !server && field("Name", name),
        field("Command or address", target, "A command runs with all your rights."),
        field("Variables, for a command", env.input, "NAME=VALUE, one a line"),
        field("Headers, for an address", headers.input, "Name: value, one a line"),
        h("div", "actions", submitButton("Save")),
      ),
    ];
  });
}

/** @param {Pane} pane */
export async function serversPane({ signal, reload }) {
  /** @type {Server[]} */
  const servers = (await run("mcp.list", [], { signal })).data.servers;
  const row = (/** @type {Server} */ server) => {
    const { name, disabled } = server;
    const test = async () => toast(`${name} has ${several((await run("mcp.tools", [name], { signal })).data.tools.length, "tool")}.`);
    const remove = async () => {
      if (await confirm("Remove this server?", `${name} will be stopped, and its definition deleted.`, "Remove"))
        await change("mcp.remove", [name]).then(reload);
    };
    const more = iconButton("more", `Actions for ${name}`, (opener) =>
      menu(opener, [
        { label: "Edit", icon: "edit", act: () => editServer(server).then(reload) },
        {
          label: disabled ? "Turn on" : "Turn off",
          icon: disabled ? "done" : "stop",
          act: () => change("mcp.edit", [name], { stdin: JSON.stringify({ disabled: !disabled }) }).then(reload),
        },
        { label: "Remove", icon: "trash", danger: true, act: remove },
      ]),
    );
    const badge = (server.project || disabled) && h("span", "badge", disabled ? "off" : "project");
    return entry(name, server.error ?? server.target, badge, !disabled && button("Test", test), !server.project && more);
  };
  const add = button("Add a server", () => editServer().then(reload), "primary");
  return [entries(servers.map(row), "MCP servers give the agent more tools. You have none yet."), h("div", "actions", add)];
}
