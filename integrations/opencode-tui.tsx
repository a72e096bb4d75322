/** @jsxImportSource @opentui/solid */
// OpenCode's sidebar panel and `/headroom-stats`.

import type { TuiPluginApi, TuiPluginModule } from "@opencode-ai/plugin/tui";
import { createEffect, createSignal, For, onCleanup } from "solid-js";
import { Hook, type Host } from "./hook.ts";
import { run } from "./process.ts";

/** Just below OpenCode's own Context panel. */
const SIDEBAR_ORDER = 150;
/** The plugin gives the warnings. */
const host: Host = { run, warn: () => {} };
const hook = new Hook();

async function statsLines(session: string): Promise<string[]> {
  return (await hook.stats(host, session))?.lines ?? ["Not working: run `headroom doctor`"];
}

function Panel(props: { api: TuiPluginApi; session: string }) {
  const { event, theme } = props.api;
  const [lines, setLines] = createSignal<string[]>([]);
  let latestRequest = 0;
  const refresh = async () => {
    const request = ++latestRequest;
    const fresh = await statsLines(props.session);
    if (request === latestRequest) setLines(fresh);
  };
  createEffect(refresh);
  onCleanup(event.on("session.idle", refresh));
  onCleanup(
    event.on("message.part.updated", ({ properties: { part } }) => {
      if (part.type === "tool" && part.state.status === "completed" && part.state.metadata?.headroom)
        void refresh();
    }),
  );
  return (
    <box>
      <text fg={theme.current.text}>
        <b>Headroom</b>
      </text>
      <For each={lines()}>{(line) => <text fg={theme.current.textMuted}>{line}</text>}</For>
    </box>
  );
}

async function showStats({ route, ui }: TuiPluginApi) {
  const session = "params" in route.current ? route.current.params?.sessionID : undefined;
  const lines = typeof session === "string" ? await statsLines(session) : ["No session is open."];
  ui.dialog.replace(() => <ui.DialogAlert title="Headroom stats" message={lines.join("\n")} />);
}

export default {
  id: "headroom",
  tui: async (api) => {
    api.slots.register({
      order: SIDEBAR_ORDER,
      slots: { sidebar_content: (_context, props) => <Panel api={api} session={props.session_id} /> },
    });
    const command = { name: "headroom.stats", title: "Headroom stats", slashName: "headroom-stats" };
    api.keymap.registerLayer({ commands: [{ ...command, namespace: "palette", run: () => showStats(api) }] });
  },
} satisfies TuiPluginModule;
