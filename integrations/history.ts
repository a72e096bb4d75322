// The latest requests and calls of each agent, from which the binary tells what the agent is after.
// They are held in memory only.

const MAX_AGENTS = 50;
const MAX_REQUESTS = 3;
const MAX_CALLS = 40;
const MAX_REQUEST_LENGTH = 16_000;
const MAX_TEXT_LENGTH = 2_000;
/** The id of a process that is still running stands at an end of its result. */
const RESULT_END_LENGTH = 200;

type Speaker = { session: string; agent?: string | undefined };
type Call = { tool: string; arguments: unknown; said: string; result: string };
type Past = { requests: string[]; calls: Call[]; said: string };

export class History {
  /** The least recently active first. */
  readonly #pasts = new Map<string, Past>();

  of({ session, agent = session }: Speaker): Past {
    // A subagent that was given no request of its own works on its parent's.
    const past = this.#pasts.get(agent) ?? {
      requests: this.#pasts.get(session)?.requests ?? [],
      calls: [],
      said: "",
    };
    this.#pasts.delete(agent);
    this.#pasts.set(agent, past);
    for (const oldest of [...this.#pasts.keys()].slice(0, -MAX_AGENTS)) this.#pasts.delete(oldest);
    return past;
  }

  addRequest(speaker: Speaker, text: string): void {
    const past = this.of(speaker);
    past.requests = [...past.requests, text.slice(0, MAX_REQUEST_LENGTH)].slice(-MAX_REQUESTS);
    past.said = "";
  }

  /** Takes what the model wrote before its next calls. */
  addWords(speaker: Speaker, text: string): void {
    this.of(speaker).said = text.slice(-MAX_TEXT_LENGTH);
  }

  addCall(call: Speaker & { tool: string; arguments: unknown }, text: string): void {
    const past = this.of(call);
    const clipped = JSON.stringify(call.arguments ?? null, (_key, value) =>
      typeof value === "string" ? value.slice(0, MAX_TEXT_LENGTH) : value,
    );
    const result = `${text.slice(0, RESULT_END_LENGTH)}\n${text.slice(-RESULT_END_LENGTH)}`;
    const earlier = past.calls.slice(1 - MAX_CALLS);
    past.calls = [...earlier, { tool: call.tool, arguments: JSON.parse(clipped), said: past.said, result }];
  }
}

/** The texts among a message's blocks. */
export function textOf(blocks: readonly object[]): string {
  return blocks.flatMap((block) => (isText(block) ? block.text : [])).join("\n");
}

export function isText(block: object): block is { text: string } {
  return "type" in block && block.type === "text" && "text" in block && typeof block.text === "string";
}
