// The Claude Code mod: shrinks tool results as they join the conversation, those of failed commands too.

import type { ApiContentBlock, EngineInterface, Register } from "claude-code";
import { textOf } from "./history.ts";
import { BINARY, Hook, type Host, type Result, TIMEOUT_MS } from "./hook.ts";

/** Calls whose results never join the conversation, such as another mod's, are forgotten past this. */
const MAX_PENDING_CALLS = 256;
const SAVED_NOTICE = /^(?:<persisted-output>\nOutput too large|Error: result) .*? saved to:? (.+?)\.?\n/;

type Call = Pick<Result, "tool" | "arguments" | "saved_path">;

const hook = new Hook();
const pendingCalls = new Map<unknown, Call>();

function hostOf($: EngineInterface): Host {
  return {
    async run(stdin) {
      const { exitCode, stdout, stderr } = await $.process.run([BINARY, "hook"], {
        stdin,
        timeoutMs: TIMEOUT_MS,
      });
      if (exitCode !== 0) throw new Error(stderr || `exit status ${exitCode}`);
      return stdout;
    },
    warn: (message) => $.ui.log(message),
  };
}

/** Of all tools but the shell, only the text says where the rest is. It counts only within the session's folder. */
function savedPathIn(text: string | undefined, session: string): string | undefined {
  const path = text?.match(SAVED_NOTICE)?.[1];
  return path?.split("/").slice(-3, -1).join("/") === `${session}/tool-results` ? path : undefined;
}

async function shrink(
  $: EngineInterface,
  block: ApiContentBlock,
  agent: string | undefined,
): Promise<ApiContentBlock> {
  // Without its call, nothing tells a secret or a chosen range from other text.
  const call = block.type === "tool_result" && pendingCalls.get(block.tool_use_id);
  if (!call) return block;
  pendingCalls.delete(block.tool_use_id);
  const result = {
    ...call,
    session: await $.session.id(),
    agent,
    is_error: block.is_error === true,
    may_have_copy: call.tool === "Bash",
  };
  if (typeof block.content === "string") {
    const shrunk = await hook.shrink(hostOf($), result, block.content);
    return shrunk ? { ...block, content: shrunk.text } : block;
  }
  if (!Array.isArray(block.content)) return block;
  return { ...block, content: (await hook.shrinkBlocks(hostOf($), result, block.content)).blocks };
}

export const register: Register = (on) => {
  on("session.start", async ($, event, next) => {
    await hook.loadSettings(hostOf($));
    return next(event);
  });

  // This only watches. A change made here would lose a failure's error flag.
  on("tool.call", async ($, event, next) => {
    const outcome = await next(event);
    const saved_path = ["Bash", "PowerShell"].includes(event.tool)
      ? (outcome.result as { persistedOutputPath?: string } | undefined)?.persistedOutputPath
      : savedPathIn(outcome.text, await $.session.id());
    const { tool, tool_use_id, agentId: _agent, ...input } = event;
    if (outcome.deny === undefined) pendingCalls.set(tool_use_id, { tool, arguments: input, saved_path });
    if (pendingCalls.size > MAX_PENDING_CALLS) pendingCalls.delete(pendingCalls.keys().next().value);
    return outcome;
  });

  on("session.append", { door: "prompt" }, async ($, event, next) => {
    const speaker = { session: await $.session.id(), agent: event.agentId };
    hook.history.addRequest(speaker, textOf(event.message.content));
    return next(event);
  });

  on("session.append", { door: "response" }, async ($, event, next) => {
    const text = textOf(event.message.content);
    if (text) hook.history.addWords({ session: await $.session.id(), agent: event.agentId }, text);
    return next(event);
  });

  on("session.append", { door: "tool-result" }, async ($, event, next) => {
    const content: ApiContentBlock[] = [];
    for (const block of event.message.content) content.push(await shrink($, block, event.agentId));
    return next({ ...event, message: { ...event.message, content } });
  });
};
