// The part of Claude Code's mod API that the mod uses. Its types are not published: the program writes
// them beside a mod that it loads.

declare module "claude-code" {
  export type ApiContentBlock = { type: string; [field: string]: unknown };

  export interface EngineInterface {
    process: {
      run(
        argv: readonly string[],
        init?: { stdin?: string; timeoutMs?: number },
      ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
    };
    session: { id(): Promise<string> };
    ui: { log(text: string): void };
  }

  type Handler<Event, Outcome> = (
    $: EngineInterface,
    event: Event,
    next: (event: Event) => Promise<Outcome>,
  ) => Promise<Outcome>;

  interface On {
    (name: "session.start", handler: Handler<object, object>): void;
    (
      name: "tool.call",
      handler: Handler<
        { tool: string; tool_use_id: string; agentId?: string },
        { result?: unknown; text?: string; deny?: string }
      >,
    ): void;
    (
      name: "session.append",
      matcher: { door: "prompt" | "response" | "tool-result" },
      handler: Handler<{ message: { content: ApiContentBlock[] }; agentId?: string }, object>,
    ): void;
  }

  export type Register = (on: On) => unknown;
}
