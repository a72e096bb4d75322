// A scripted model on loopback, like ../mock.ts, in the OpenAI Responses API.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { LAST_WORDS } from "../mock.ts";

/** A function has an object as input, and a custom tool has text. */
type Call = { name: string; input: object | string };
export type Step = Call | ((earlier: string[]) => Call);
type Item = { type?: string; output?: string | { text?: string }[] };
type Request = { input: Item[] };

export async function startResponsesMock(script: Step[]) {
  const requests: Request[] = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== "POST") return void response.writeHead(404).end();
    const request = (await json(incoming)) as Request;
    requests.push(request);
    const earlier = outputs(request);
    const step = script[earlier.length];
    const item = outputItem(`call_${earlier.length}`, typeof step === "function" ? step(earlier) : step);
    const send = (type: string, fields: object) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    response.writeHead(200, { "content-type": "text/event-stream" });
    send("response.created", { response: { id: "response", output: [] } });
    send("response.output_item.done", { output_index: 0, item });
    send("response.completed", { response: { id: "response", status: "completed", output: [item], usage } });
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    /** The tool results that the model saw last. */
    results: () => outputs(requests.at(-1) ?? { input: [] }),
  };
}

function outputs({ input }: Request): string[] {
  return input
    .filter(({ type }) => type?.endsWith("_call_output"))
    .map(({ output = "" }) =>
      typeof output === "string" ? output : output.map(({ text }) => text).join("\n"),
    );
}

function outputItem(call_id: string, call?: Call) {
  if (!call)
    return {
      type: "message",
      id: "message",
      role: "assistant",
      content: [{ type: "output_text", text: LAST_WORDS }],
    };
  const { name, input } = call;
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id, name, input }
    : { type: "function_call", call_id, name, arguments: JSON.stringify(input) };
}
