// The adapters' side of `headroom hook`, which answers one JSON request. It makes every decision.
// Nothing here throws: on any trouble a result stays as it was, and the user is told once.

import { History, isText, textOf } from "./history.ts";

/** `headroom install` puts the binary's path here. */
export const BINARY = "headroom";
export const TIMEOUT_MS = 2000;
const PROTOCOL_VERSION = 1;

export type Mode = "normal" | "quiet" | "silent";
export type Settings = {
  enabled: boolean;
  mode: Mode;
  threshold_bytes: number;
  toast_every: number;
  start_at_tokens: number;
};

/** What is known about a tool's result, apart from its text. */
export type Result = {
  session: string;
  /** Tells a subagent from its parent, whose session it counts toward. */
  agent?: string | undefined;
  tool: string;
  arguments: unknown;
  is_error: boolean;
  exit_status?: number | undefined;
  /** Where the host saved all of an output that it cut. A tool must not be able to choose it. */
  saved_path?: string | undefined;
  context_tokens?: number | undefined;
  /** Claude Code's shell may have left a copy of the output. */
  may_have_copy?: boolean;
};
export type Shrunk = { text: string; summary: string };
export type Stats = { summary: string; lines: string[] };
type Reply = { settings: Settings; shrunk?: Shrunk; stats?: Stats; warning?: string };

/** How a host starts `headroom hook`, and how it shows a warning. */
export type Host = {
  run(stdin: string): Promise<string>;
  warn(message: string): void;
};

export class Hook {
  /** As of the latest reply, so that a short result needs no process to be judged. */
  settings: Settings = {
    enabled: true,
    mode: "normal",
    threshold_bytes: 2000,
    toast_every: 5,
    start_at_tokens: 0,
  };
  /** What was wrong with the latest request, if anything. */
  trouble: string | undefined;
  #hasWarned = false;
  readonly history = new History();

  async loadSettings(host: Host): Promise<void> {
    // Some hosts cannot show anything yet. The warning comes with the first result that is affected.
    await this.#ask(host, { event: "settings" });
  }

  async stats(host: Host, session: string): Promise<Stats | undefined> {
    return (await this.#ask(host, { event: "stats", session }))?.stats;
  }

  async shrink(host: Host, result: Result, text: string): Promise<Shrunk | undefined> {
    const { blocks, summaries } = await this.shrinkBlocks(host, result, [{ type: "text", text }]);
    return blocks[0] && summaries[0] !== undefined
      ? { text: blocks[0].text, summary: summaries[0] }
      : undefined;
  }

  async #shrinkText(host: Host, result: Result, text: string): Promise<Shrunk | undefined> {
    const { enabled, threshold_bytes } = this.settings;
    const isShort = text.length < threshold_bytes && new TextEncoder().encode(text).length < threshold_bytes;
    if (!enabled || (isShort && !result.saved_path)) return undefined;
    const reply = await this.#ask(host, { event: "result", ...result, ...this.history.of(result), text });
    if (this.trouble && !this.#hasWarned && this.settings.mode !== "silent") {
      this.#hasWarned = true;
      host.warn(`${this.trouble}. Run \`headroom doctor\`.`);
    }
    return reply?.shrunk;
  }

  /** Shrinks the text blocks and keeps the others. Without summaries, nothing has changed. */
  async shrinkBlocks<Block extends object>(host: Host, result: Result, given: readonly Block[]) {
    const blocks = [...given];
    const summaries: string[] = [];
    const ofBlock = given.filter(isText).length === 1 ? result : { ...result, saved_path: undefined };
    for (const [index, block] of given.entries()) {
      const shrunk = isText(block) && (await this.#shrinkText(host, ofBlock, block.text));
      if (!shrunk) continue;
      blocks[index] = { ...block, text: shrunk.text };
      summaries.push(shrunk.summary);
    }
    this.history.addCall(result, textOf(given));
    return { blocks, summaries };
  }

  async #ask(host: Host, request: object): Promise<Reply | undefined> {
    try {
      const reply: Reply = JSON.parse(
        await host.run(JSON.stringify({ v: PROTOCOL_VERSION, ...request }, wellFormed)),
      );
      if (typeof reply.settings?.threshold_bytes !== "number") throw new Error("its reply is not headroom's");
      this.settings = reply.settings;
      this.trouble = reply.warning;
      return reply;
    } catch (error) {
      const cause = (error instanceof Error ? error.message : String(error)).trim().split("\n")[0];
      this.trouble = `results are not shrunk, since \`${BINARY} hook\` failed: ${cause?.replace(/^headroom: /, "")}`;
      return undefined;
    }
  }
}

/** A host's cut can split a surrogate pair, which has no UTF-8 form. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
