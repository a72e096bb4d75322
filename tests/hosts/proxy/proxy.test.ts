// Real agents and the providers' own SDKs, with `headroom proxy` between them and a mock model.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { type TestContext, test } from "node:test";
import { claudeCode, GEMINI_SETTINGS, Home, pi, takeTurn } from "../home.ts";
import { LAST_WORDS, startMock } from "../mock.ts";
import { startResponsesMock } from "./responses.ts";

const PACKAGES = join(process.env.HEADROOM_HOSTS_CACHE ?? "", "proxy/node_modules");
const { Anthropic } = createRequire(`${PACKAGES}/`)("@anthropic-ai/sdk");
const { OpenAI } = createRequire(`${PACKAGES}/`)("openai");

const ERROR = "error[E0308]: mismatched types";
const steps = (first: number) =>
  Array.from({ length: 120 }, (_, step) => `   Compiling part-${first + step} v1.0.0\n`);
/** Short enough that no host cuts it. */
const LOG = [...steps(0), `${ERROR}\n`, ...steps(120)].join("");

function homeWithBuild(): Home {
  const home = new Home();
  home.write("project/build.sh", `#!/bin/sh\ncat <<'END'\n${LOG}END\nexit 3\n`);
  return home;
}

async function startProxy(context: TestContext, home: Home, upstream: string): Promise<string> {
  const proxy = spawn("headroom", ["proxy", "--port", "0", "--upstream", upstream], { env: home.env });
  context.after(() => proxy.kill());
  const [greeting] = await once(proxy.stderr, "data");
  return String(greeting).match(/http:\S+/)?.[0] ?? assert.fail(String(greeting));
}

function assertShrunk(result = "") {
  assert.ok(result.includes(ERROR) && result.length < LOG.length / 4, result);
}

function showCommand(result = ""): string {
  return result.match(/headroom show [0-9a-f]{12}/)?.[0] ?? "false";
}

function assertWhole(result = "") {
  assert.ok(result.replaceAll("\\n", "\n").includes(LOG.trim()), result);
}

/** Each list starts with all of the one before, apart from the cache marks that a host moves. */
function assertGrowing(lists: unknown[]) {
  const written = lists.map((list) =>
    JSON.stringify(list, (key, value) => (key === "cache_control" ? undefined : value)),
  );
  assert.ok(written.length >= 3);
  assert.ok(written.every((list, index) => list.startsWith(written[index - 1]?.slice(0, -1) ?? "")));
}

test("Claude Code takes a turn with tools", async (context) => {
  const home = homeWithBuild();
  const bash = (command: string) => ({ name: "Bash", input: { command } });
  const mock = await startMock([bash("./build.sh"), ([built]) => bash(showCommand(built?.text))]);
  const { stdout } = await takeTurn(home, claudeCode(home, await startProxy(context, home, mock.url)));
  const [built, shown] = mock.results();
  assert.ok(stdout.includes(LAST_WORDS));
  assertShrunk(built?.text);
  assert.ok(built?.isError && built.text.startsWith("Exit code 3\n"));
  assertWhole(shown?.text);
  assertGrowing(mock.requests.map(({ messages }) => messages?.filter(({ role }) => role !== "system")));
});

const CODEX_CASES = [
  {
    title: "calling a tool, as a custom provider",
    provider: (url: string) =>
      `model = "m"\nmodel_provider = "p"\nmodel_providers.p = { name = "p", base_url = "${url}/v1", env_key = "CODEX_API_KEY" }`,
    call: (cmd: string) => ({ name: "exec_command", input: { cmd, login: false } }),
  },
  {
    title: "running a script, after its WebSocket is refused",
    provider: (url: string) => `openai_base_url = "${url}/v1"`,
    call: (cmd: string) => ({
      name: "exec",
      input: `text(await tools.exec_command(${JSON.stringify({ cmd, login: false })}));`,
    }),
  },
  {
    title: "running a script that prints the output alone",
    provider: (url: string) => `openai_base_url = "${url}/v1"`,
    call: (cmd: string) => ({
      name: "exec",
      input: `const run = await tools.exec_command({cmd: "${cmd}", login: false});\ntext("exit code " + run.exit_code);\ntext(run.output);`,
    }),
  },
];
const CODEX_OFFLINE = `web_search = "disabled"
check_for_update_on_startup = false
otel.metrics_exporter = "none"
analytics.enabled = false
features = { plugins = false, apps = false }`;

for (const { title, provider, call } of CODEX_CASES) {
  test(`Codex takes a turn ${title}`, async (context) => {
    const home = homeWithBuild();
    const mock = await startResponsesMock([call("./build.sh"), ([built]) => call(showCommand(built))]);
    home.env.CODEX_API_KEY = "dummy";
    home.write(
      ".codex/config.toml",
      `${provider(await startProxy(context, home, mock.url))}\n${CODEX_OFFLINE}\n`,
    );
    const { stdout } = await home.run(
      "codex",
      "exec",
      "--skip-git-repo-check",
      "--sandbox",
      "danger-full-access",
      "go",
    );
    const [built = "", shown] = mock.results();
    assert.ok(stdout.includes(LAST_WORDS));
    assertShrunk(built);
    assert.match(built, /code\W+3\b/);
    assertWhole(shown);
    assertGrowing(mock.requests.map(({ input }) => input));
  });
}

test("Cline takes a turn with tools", async (context) => {
  const home = homeWithBuild();
  const run = (command: string) => ({ name: "run_commands", input: { commands: [command] } });
  const end = { name: "submit_and_exit", input: { summary: LAST_WORDS, verified: true } };
  const mock = await startMock([run("./build.sh"), ([built]) => run(showCommand(built?.text)), end]);
  const url = await startProxy(context, home, mock.url);
  Object.assign(home.env, {
    CLINE_TELEMETRY_DISABLED: "1",
    CLINE_NO_AUTO_UPDATE: "1",
    CLINE_SESSION_BACKEND_MODE: "local",
  });
  await home.run("cline", "auth", "-p", "openai-compatible", "-k", "dummy", "-m", "m", "-b", `${url}/v1`);
  await home.run("cline", "-t", "60", "build it");
  const [built, shown] = mock.results();
  assertShrunk(JSON.parse(built?.text ?? "")[0].result);
  assertWhole(shown?.text);
});

test("Qwen Code takes a turn with tools", async (context) => {
  const home = homeWithBuild();
  const run = (command: string) => ({ name: "run_shell_command", input: { command } });
  const mock = await startMock([run("./build.sh"), ([built]) => run(showCommand(built?.text))]);
  const url = await startProxy(context, home, mock.url);
  const { privacy, telemetry, general } = GEMINI_SETTINGS;
  home.write(".qwen/settings.json", { privacy, telemetry, general });
  Object.assign(home.env, { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "dummy", OPENAI_MODEL: "m" });
  await home.run("qwen", "--auth-type", "openai", "--yolo", "-p", "go");
  const [built, shown] = mock.results();
  assertShrunk(built?.text);
  assert.match(built?.text ?? "", /Exit Code: 3/);
  assertWhole(shown?.text);
});

test("noheadroom launches the proxy and uses its answer", async () => {
  const home = homeWithBuild();
  const bash = (command: string) => ({ name: "bash", input: { command } });
  // It launches us in the background, and skips results until its next look at /health.
  const mock = await startMock([bash("sleep 5"), bash("./build.sh")]);
  // It names no upstream, and the proxy must have the mock as its only one.
  const launcher = `#!/bin/sh\n[ "$1" = proxy ] && set -- "$@" --upstream ${mock.url}\nexec headroom "$@"\n`;
  Object.assign(home.env, {
    PI_HEADROOM_COMMAND: home.write("launch", launcher),
    PI_HEADROOM_MIN_CONTEXT_TOKENS: "0",
  });
  const launch = pi(home, mock.url);
  launch.command.push("-e", join(PACKAGES, "@raquezha/noheadroom/extensions/index.ts"));
  await takeTurn(home, launch);
  const built = mock.results()[1];
  assertShrunk(built?.text);
  assert.match(built?.text ?? "", /Command exited with code 3$/);
});

const options = (baseURL: string) => ({ baseURL, apiKey: "dummy" });
const anthropicRequest = {
  model: "m",
  max_tokens: 10,
  tools: [{ name: "bash", input_schema: { type: "object" } }],
  messages: [
    { role: "assistant", content: [{ type: "tool_use", id: "c", name: "bash", input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: LOG }] },
  ],
};
const chatRequest = {
  model: "m",
  tools: [{ type: "function", function: { name: "bash" } }],
  messages: [
    {
      role: "assistant",
      tool_calls: [{ id: "c", type: "function", function: { name: "bash", arguments: "{}" } }],
    },
    { role: "tool", tool_call_id: "c", content: LOG },
  ],
};

test("the Anthropic SDK streams and counts tokens", async (context) => {
  const mock = await startMock([]);
  const { messages } = new Anthropic(options(await startProxy(context, new Home(), mock.url)));
  assert.equal(await messages.stream(anthropicRequest).finalText(), LAST_WORDS);
  assertShrunk(mock.results()[0]?.text);
  assert.equal((await messages.countTokens(anthropicRequest)).input_tokens, 1);
});

test("the OpenAI SDK streams Chat Completions", async (context) => {
  const mock = await startMock([]);
  const { chat } = new OpenAI(options(`${await startProxy(context, new Home(), mock.url)}/v1`));
  assert.equal(await chat.completions.stream(chatRequest).finalContent(), LAST_WORDS);
  assertShrunk(mock.results()[0]?.text);
});

test("the OpenAI SDK streams Responses", async (context) => {
  const mock = await startResponsesMock([]);
  const { responses } = new OpenAI(options(`${await startProxy(context, new Home(), mock.url)}/v1`));
  const input = [
    { type: "function_call", call_id: "c", name: "bash", arguments: "{}" },
    { type: "function_call_output", call_id: "c", output: LOG },
  ];
  const stream = await responses.create({ model: "m", input, stream: true });
  const events = await Readable.from(stream).toArray();
  assert.equal(events.at(-1)?.type, "response.completed");
  assertShrunk(mock.results()[0]);
});

test("the SDKs retry a stream without events, and throw on one that is cut short", async (context) => {
  const streams = [
    "",
    'event: message_start\ndata: {"type":"message_start"}\n\n',
    "",
    'data: {"choices":[{"index":0,"delta":{"content":"Half"}}]}\n\n',
  ];
  const server = createServer((_, response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream", "transfer-encoding": "chunked" })
      .end(streams.shift()),
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = await startProxy(
    context,
    new Home(),
    `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  );
  const anthropic = await new Anthropic(options(url)).messages.create({ ...anthropicRequest, stream: true });
  await assert.rejects(Readable.from(anthropic).toArray());
  const openai = await new OpenAI(options(`${url}/v1`)).chat.completions.create({
    ...chatRequest,
    stream: true,
  });
  await assert.rejects(Readable.from(openai).toArray());
  assert.deepEqual(streams, []);
});
