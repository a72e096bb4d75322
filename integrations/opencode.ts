// The OpenCode plugin: shrinks tool results, and reports in toasts.

import type { Plugin } from "@opencode-ai/plugin";
import { textOf } from "./history.ts";
import { Hook, type Host, type Result } from "./hook.ts";
import { Sessions } from "./opencode-sessions.ts";
import { run } from "./process.ts";

/** In code mode the model's script makes calls, and parses their results. */
const INNER_CALL = /\/\d+$/;

/** OpenCode's types leave out that an MCP tool's result has `content` in place of `output`. */
type Output = {
  output?: string;
  content?: object[];
  isError?: boolean;
  metadata?: { exit?: unknown; truncated?: boolean; outputPath?: string; headroom?: string[] };
};

export const HeadroomPlugin: Plugin = async ({ client }) => {
  const toast = (message: string, variant: "info" | "warning") =>
    void client.tui.showToast({ body: { title: "Headroom", message, variant } }).catch(() => {});
  const host: Host = { run, warn: (message) => toast(message, "warning") };
  const hook = new Hook();
  const sessions = new Sessions();
  await hook.loadSettings(host);

  async function report(session: string, heading: string) {
    const stats = hook.settings.mode === "normal" && (await hook.stats(host, session));
    if (stats) toast(`${heading}: ${stats.summary}`, "info");
  }

  /** Returns a summary of each text that changed. */
  async function shrink(result: Result, output: Output): Promise<string[]> {
    if (output.output === undefined) {
      const { blocks, summaries } = await hook.shrinkBlocks(host, result, output.content ?? []);
      if (summaries.length > 0) output.content = blocks;
      return summaries;
    }
    const { exit, truncated, outputPath } = output.metadata ?? {};
    const known = {
      exit_status: typeof exit === "number" ? exit : undefined,
      saved_path: truncated ? outputPath : undefined,
    };
    const shrunk = await hook.shrink(host, { ...result, ...known }, output.output);
    if (shrunk) output.output = shrunk.text;
    return shrunk ? [shrunk.summary] : [];
  }

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => !("synthetic" in part && part.synthetic));
      hook.history.addRequest({ session: sessionID }, textOf(typed));
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, output: Output) => {
      if (INNER_CALL.test(callID)) return;
      try {
        const session = sessions.rootOf(sessionID);
        const summaries = await shrink(
          { session, agent: sessionID, tool, arguments: args, is_error: !!output.isError },
          output,
        );
        if (summaries.length === 0) return;
        // The sidebar looks for this.
        output.metadata = { ...output.metadata, headroom: summaries };
        const { toast_every } = hook.settings;
        const count = sessions.count(sessionID);
        if (toast_every > 0 && count % toast_every === 0) void report(session, "So far");
      } catch {
        // OpenCode would put an exception's message in place of the result.
      }
    },
    // What `headroom show` reads back then counts against this session's savings.
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.HEADROOM_SESSION = sessions.rootOf(sessionID);
    },
    event: async ({ event }) => {
      if (event.type === "session.created" && event.properties.info.parentID) {
        sessions.adopt(event.properties.info.id, event.properties.info.parentID);
      } else if (event.type === "message.part.updated" && event.properties.part.type === "text") {
        hook.history.addWords({ session: event.properties.part.sessionID }, event.properties.part.text);
      } else if (event.type === "session.idle" && sessions.finish(event.properties.sessionID)) {
        await report(event.properties.sessionID, "This session");
      }
    },
  };
};
