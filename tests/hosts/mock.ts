// A model on loopback that follows a script, in the Anthropic Messages and OpenAI Chat Completions APIs.
// It keeps no place in the script: the number of tool results in a request picks the next step.

import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export type ToolCall = { name: string; input: object };
export type ToolResult = { text: string; isError: boolean };
export type Step = ToolCall | ((earlier: ToolResult[]) => ToolCall);

type Block = { type: string; text?: string; content?: Content; is_error?: boolean };
type Content = string | Block[] | null;
export type ModelRequest = {
  stream?: boolean;
  tools?: unknown[];
  messages?: { role: string; content: Content }[];
};

export const LAST_WORDS = "The script has ended.";

export async function startMock(script: Step[]) {
  /** The requests that offered tools, which leaves out those for a title. */
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const request = (await json(incoming).catch(() => ({}))) as ModelRequest;
    const path = incoming.url?.split("?")[0] ?? "";
    const results = toolResults(request);
    const step = request.tools?.length ? script[results.length] : undefined;
    const call = typeof step === "function" ? step(results) : step;
    const answer = path.endsWith("/messages")
      ? anthropic
      : path.endsWith("/chat/completions")
        ? chat
        : undefined;
    if (!answer) {
      response.writeHead(200, { "content-type": "application/json" }).end('{"input_tokens":1}');
      return;
    }
    if (request.tools?.length) requests.push(request);
    response.writeHead(200, { "content-type": "text/event-stream" });
    answer(response, `call_${results.length}`, call);
    response.end();
  });
  return {
    url: await listen(server),
    requests,
    /** The tool results that the model saw last. */
    results: () => toolResults(requests.at(-1) ?? {}),
  };
}

/** Serves on loopback until the tests end, and returns the URL. */
export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function toolResults({ messages = [] }: ModelRequest): ToolResult[] {
  const text = (content?: Content) =>
    typeof content === "string" ? content : (content ?? []).map((block) => block.text ?? "").join("\n");
  return messages.flatMap(({ role, content }) => {
    if (role === "tool") return [{ text: text(content), isError: false }];
    const blocks = Array.isArray(content) ? content.filter((block) => block.type === "tool_result") : [];
    return blocks.map((block) => ({ text: text(block.content), isError: block.is_error === true }));
  });
}

function anthropic(response: ServerResponse, id: string, call?: ToolCall) {
  const send = (type: string, fields = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const usage = { input_tokens: 100, output_tokens: 10 };
  const [content_block, delta] = call
    ? [
        { type: "tool_use", id, name: call.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: LAST_WORDS },
      ];
  send("message_start", {
    message: { id: `msg_${id}`, type: "message", role: "assistant", model: "m", content: [], usage },
  });
  send("content_block_start", { index: 0, content_block });
  send("content_block_delta", { index: 0, delta });
  send("content_block_stop", { index: 0 });
  send("message_delta", { delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage });
  send("message_stop");
}

function chat(response: ServerResponse, id: string, call?: ToolCall) {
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
