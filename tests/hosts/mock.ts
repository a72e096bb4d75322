// A model on loopback that follows a script, in the Messages, Chat Completions and Gemini APIs.
// It keeps no place in the script: the number of tool results in a request picks the next step.

import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export type ToolCall = { name: string; input: object };
export type ToolResult = { text: string; isError: boolean };
/** Only the Messages API takes several calls at once. */
export type Step = ToolCall | ToolCall[] | ((earlier: ToolResult[]) => ToolCall);

type Block = { type: string; text?: string; content?: Content; is_error?: boolean; tool_use_id?: string };
type Content = string | Block[] | null;
export type ModelRequest = {
  stream?: boolean;
  tools?: unknown[];
  messages?: { role: string; content: Content }[];
  contents?: { parts: { functionResponse?: { response: { output?: string; error?: string } } }[] }[];
};

export const LAST_WORDS = "The script has ended.";
/** A conversation that starts with this follows the second script. */
export const SUBAGENT_PROMPT = "Run the build for me.";

const ANSWERS = { "/messages": anthropic, "/chat/completions": chat, ":streamGenerateContent": gemini };

export async function startMock(script: Step[], subagentScript: Step[] = []) {
  /** The requests that offered tools, which leaves out those for a title. */
  const [requests, subagentRequests]: [ModelRequest[], ModelRequest[]] = [[], []];
  const server = createServer(async (incoming, response) => {
    const request = (await json(incoming).catch(() => ({}))) as ModelRequest;
    const path = incoming.url?.split("?")[0] ?? "";
    const results = toolResults(request);
    const isSubagent = JSON.stringify(request.messages?.[0] ?? "").includes(SUBAGENT_PROMPT);
    const steps = (isSubagent ? subagentScript : script).flatMap((step) => [step].flat().map(() => step));
    const step = request.tools?.length ? steps[results.length] : undefined;
    const calls = [typeof step === "function" ? step(results) : (step ?? [])].flat();
    const answer = Object.entries(ANSWERS).find(([end]) => path.endsWith(end))?.[1];
    if (!answer) {
      response.writeHead(200, { "content-type": "application/json" }).end('{"input_tokens":1}');
      return;
    }
    if (request.tools?.length) (isSubagent ? subagentRequests : requests).push(request);
    response.writeHead(200, { "content-type": "text/event-stream" });
    answer(response, `${isSubagent ? "inner" : "call"}_${results.length}`, calls);
    response.end();
  });
  return {
    url: await listen(server),
    requests,
    /** The tool results that the model saw last. */
    results: () => toolResults(requests.at(-1) ?? {}),
    subagentResults: () => toolResults(subagentRequests.at(-1) ?? {}),
  };
}

/** Serves on loopback until the tests end, and returns the URL. */
export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function toolResults({ messages = [], contents }: ModelRequest): ToolResult[] {
  if (contents) {
    const responses = contents.flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []));
    return responses.map(({ response: { output, error } }) => ({
      text: output ?? error ?? "",
      isError: !!error,
    }));
  }
  const text = (content?: Content) =>
    typeof content === "string" ? content : (content ?? []).map((block) => block.text ?? "").join("\n");
  return messages.flatMap(({ role, content }) => {
    if (role === "tool") return [{ text: text(content), isError: false }];
    const blocks = Array.isArray(content) ? content.filter((block) => block.type === "tool_result") : [];
    // The results of parallel calls come in the order in which they ended.
    blocks.sort((one, other) => one.tool_use_id?.localeCompare(other.tool_use_id ?? "") ?? 0);
    return blocks.map((block) => ({ text: text(block.content), isError: block.is_error === true }));
  });
}

function anthropic(response: ServerResponse, id: string, calls: ToolCall[]) {
  const send = (type: string, fields = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const usage = { input_tokens: 100, output_tokens: 10 };
  const blocks: object[][] = calls.map(({ name, input }, index) => [
    { type: "tool_use", id: `${id}_${index}`, name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ]);
  const words = [
    { type: "text", text: "" },
    { type: "text_delta", text: LAST_WORDS },
  ];
  send("message_start", {
    message: { id: `msg_${id}`, type: "message", role: "assistant", model: "m", content: [], usage },
  });
  for (const [index, [content_block, delta]] of (calls.length ? blocks : [words]).entries()) {
    send("content_block_start", { index, content_block });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  }
  send("message_delta", { delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage });
  send("message_stop");
}

function chat(response: ServerResponse, id: string, [call]: ToolCall[]) {
  const send = (choice: object) =>
    response.write(`data: ${JSON.stringify({ id, model: "m", choices: [{ index: 0, ...choice }] })}\n\n`);
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const delta = called
    ? { tool_calls: [{ index: 0, id, type: "function", function: called }] }
    : { content: LAST_WORDS };
  send({ delta: { role: "assistant", ...delta } });
  send({ delta: {}, finish_reason: call ? "tool_calls" : "stop" });
  response.write("data: [DONE]\n\n");
}

function gemini(response: ServerResponse, id: string, [call]: ToolCall[]) {
  const part = call ? { functionCall: { id, name: call.name, args: call.input } } : { text: LAST_WORDS };
  const candidate = { content: { role: "model", parts: [part] }, finishReason: "STOP" };
  response.write(`data: ${JSON.stringify({ candidates: [candidate] })}\n\n`);
}
