// The Pi extension: shrinks tool results, with a footer status, history entries and `/headroom`.

import type {
  ExtensionAPI,
  ExtensionContext,
  MessageEndEvent,
  ToolResultEvent,
} from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { textOf } from "./history.ts";
import { BINARY, Hook, type Host, type Mode, type Result } from "./hook.ts";
import { run } from "./process.ts";

const MODES: Mode[] = ["normal", "quiet", "silent"];
const ACTIONS = ["on", "off", "health", "stats", ...MODES];
const SHRUNK_ENTRY = "headroom";
const SWITCH_ENTRY = "headroom-switch";

type ShrunkEntry = { v: 1; tool: string; summary: string };
type SwitchEntry = { v: 1; on: boolean };

const asMode = (word: string | undefined) => MODES.find((mode) => mode === word);

class Extension {
  readonly #pi: ExtensionAPI;
  readonly #hook = new Hook();
  #isOn = true;
  #chosenMode = asMode(process.env.PI_HEADROOM_MODE?.trim().toLowerCase());
  #latestStatusRequest = 0;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  get mode(): Mode {
    return this.#chosenMode ?? this.#hook.settings.mode;
  }

  async start(context: ExtensionContext) {
    // What `headroom show` reads back then counts against this session's savings.
    process.env.HEADROOM_SESSION = context.sessionManager.getSessionId();
    this.#isOn = true;
    for (const entry of context.sessionManager.getEntries()) {
      if (entry.type === "custom" && entry.customType === SWITCH_ENTRY)
        this.#isOn = (entry.data as SwitchEntry).on;
    }
    await this.#hook.loadSettings(this.#host(context));
    this.showStatus(context);
  }

  hear({ message }: MessageEndEvent, context: ExtensionContext) {
    if (message.role !== "user" && message.role !== "assistant") return;
    const speaker = { session: context.sessionManager.getSessionId() };
    const text = typeof message.content === "string" ? message.content : textOf(message.content);
    if (message.role === "user") this.#hook.history.addRequest(speaker, text);
    else this.#hook.history.addWords(speaker, text);
  }

  async shrink(event: ToolResultEvent, context: ExtensionContext) {
    // A script reads the results of the calls that it makes, not the model.
    if (!this.#isOn || event.parentToolCallId) return undefined;
    const { toolName: tool, structuredContent } = event;
    const waits = this.#hook.settings.start_at_tokens > 0;
    const result: Result = {
      session: context.sessionManager.getSessionId(),
      tool,
      arguments: event.input,
      is_error: event.isError,
      saved_path: (event.details as { fullOutputPath?: string } | undefined)?.fullOutputPath,
      context_tokens: waits ? (context.getContextUsage()?.tokens ?? undefined) : undefined,
    };
    const { blocks, summaries } = await this.#hook.shrinkBlocks(this.#host(context), result, event.content);
    if (summaries.length === 0) return undefined;
    for (const summary of summaries) this.#pi.appendEntry<ShrunkEntry>(SHRUNK_ENTRY, { v: 1, tool, summary });
    this.showStatus(context);
    // Pi drops the structured content unless it is returned too.
    return { content: blocks, ...(structuredContent === undefined ? {} : { structuredContent }) };
  }

  async command(action: string, context: ExtensionContext) {
    if (action === "on" || action === "off") {
      this.#isOn = action === "on";
      this.#pi.appendEntry<SwitchEntry>(SWITCH_ENTRY, { v: 1, on: this.#isOn });
    }
    this.#chosenMode = asMode(action) ?? this.#chosenMode;
    const stats = await this.#hook.stats(this.#host(context), context.sessionManager.getSessionId());
    const state = `Headroom is ${this.#isOn && this.#hook.settings.enabled ? "on" : "off"}, in ${this.mode} mode.`;
    if (action !== "" && !ACTIONS.includes(action)) {
      context.ui.notify(`Usage: /headroom ${ACTIONS.join("|")}`, "warning");
    } else if (!stats) {
      context.ui.notify(`${state} But ${this.#hook.trouble}. Run \`headroom doctor\`.`, "error");
    } else if (action === "health") {
      context.ui.notify(`${state} Healthy: ${BINARY} replies, and its config is valid.`);
    } else {
      context.ui.notify(action === "stats" || action === "" ? [state, ...stats.lines].join("\n") : state);
    }
    this.showStatus(context);
  }

  /** Does not wait, so that no result is held up by the footer. */
  showStatus(context: ExtensionContext) {
    if (!context.hasUI) return;
    const request = ++this.#latestStatusRequest;
    const show = (text: string | undefined) => {
      if (request === this.#latestStatusRequest)
        context.ui.setStatus("headroom", text && `headroom: ${text}`);
    };
    // The context throws once its session has been replaced, whose footer is gone too.
    this.#status(context)
      .then(show)
      .catch(() => {});
  }

  async #status(context: ExtensionContext): Promise<string | undefined> {
    if (this.mode === "silent") return undefined;
    if (!this.#isOn || !this.#hook.settings.enabled) return "off";
    await new Promise((resolve) => setTimeout(resolve));
    const stats = await this.#hook.stats(this.#host(context), context.sessionManager.getSessionId());
    return stats?.summary ?? "not working";
  }

  #host(context: ExtensionContext): Host {
    const warn = (message: string) => {
      if (this.mode === "silent") return;
      if (context.hasUI) context.ui.notify(`headroom: ${message}`, "warning");
      else console.error(`headroom: ${message}`);
    };
    return { run, warn };
  }
}

export default function headroom(pi: ExtensionAPI) {
  const extension = new Extension(pi);
  pi.on("session_start", (_event, context) => extension.start(context));
  pi.on("message_end", (event, context) => extension.hear(event, context));
  pi.on("tool_result", (event, context) => extension.shrink(event, context));
  pi.on("agent_end", (_event, context) => extension.showStatus(context));
  pi.registerEntryRenderer<ShrunkEntry>(SHRUNK_ENTRY, ({ data }, _options, theme) =>
    data && extension.mode === "normal"
      ? new Text(theme.fg("dim", `headroom: ${data.tool} ${data.summary}`), 1, 0)
      : undefined,
  );
  pi.registerCommand("headroom", {
    description: `Shrink tool results: ${ACTIONS.join(", ")}`,
    getArgumentCompletions: (prefix) =>
      ACTIONS.filter((action) => action.startsWith(prefix)).map((value) => ({ value, label: value })),
    handler: (words, context) => extension.command(words.trim(), context),
  });
}
