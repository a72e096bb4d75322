import assert from "node:assert/strict";
import { test } from "node:test";
import { pi, takeTurn } from "./home.ts";
import { startMock } from "./mock.ts";
import * as project from "./project.ts";

const bash = (command: string) => ({ name: "bash", input: { command } });
const path = "src/ledger/adjust.rs";
/** Pi leaves permissions to extensions. */
const GATE = `export default (pi) => pi.on("tool_call", ({ input }) =>
  input.command?.startsWith("touch") ? { block: true, reason: "Not allowed" } : undefined);`;

test("Pi", async (t) => {
  const home = await project.homeWith("pi");
  home.write(".pi/agent/extensions/gate.ts", GATE);
  const mock = await startMock([
    bash(project.LONG_FAILURE),
    (earlier) => bash(project.showCommand(earlier)),
    { name: "read", input: { path } },
    { name: "read", input: { path, offset: 1, limit: 900 } },
    { name: "grep", input: { pattern: "pub fn" } },
    bash("find src -name '*.sql'"),
    bash(project.DENIED_COMMAND),
    { name: "read", input: { path } },
  ]);
  const launch = pi(home, mock.url);
  await takeTurn(home, launch);
  const [failure, shown, read, range, hits, files, denied, again] = mock.results();

  await t.test("a long failure arrives small, with its status and the error that the host cut", () => {
    project.assertLongFailure(failure, /\n\nCommand exited with code 3$/);
    assert.ok(failure?.isError);
  });
  await t.test("`headroom show` comes back whole", () => project.assertWholeLog(shown, 150));
  await t.test("a large read keeps its line numbers", () =>
    project.assertTrueLineNumbers(read?.text.trimEnd().split("\n") ?? []),
  );
  await t.test("it has what was asked about, and is whole the second time", () =>
    project.assertFocused(read, again, /offset and limit/),
  );
  await t.test("a chosen range is whole", () =>
    assert.ok(range?.text.startsWith(project.SOURCE.slice(0, 900).join("\n"))),
  );
  await t.test("every hit is kept", () => assert.equal(hits?.text.match(/adjust_\d+/g)?.length, 100));
  await t.test("a listing arrives small, with every file", () => project.assertCompactListing(files));
  await t.test("a denied command stays denied", () => project.assertDenied(home, denied, /Not allowed/));
  await t.test("a resumed session sends the same results", async () => {
    const [before, requests] = [mock.results(), mock.requests.length];
    await takeTurn(home, { ...launch, oneTurn: ["--continue", ...launch.oneTurn] });
    assert.ok(mock.requests.length > requests);
    assert.deepEqual(mock.results(), before);
  });
});

test("Pi waits for the context to reach start_at_tokens", async () => {
  const home = await project.homeWith("pi");
  home.write(".config/headroom/config.toml", "[agents]\nstart_at_tokens = 100000\n");
  const mock = await startMock([bash(project.build(300, 300, 3))]);
  await takeTurn(home, pi(home, mock.url));
  project.assertWholeLog(mock.results()[0], 299);
});

test("Pi keeps results, with one notice, when a project's binary hangs", async () => {
  const home = await project.homeWith("pi", "--project");
  project.replaceBinary(home, "exec sleep 60");
  const mock = await startMock([bash(project.build(300, 300, 3)), bash(project.build(300, 300, 0))]);
  const launch = pi(home, mock.url);
  const { stderr } = await takeTurn(home, { ...launch, oneTurn: ["--approve", ...launch.oneTurn] });
  project.assertWholeLog(mock.results()[1], 299);
  assert.equal(stderr.match(/no reply within 2 s/g)?.length, 1, stderr);
});

test("Pi's saved MCP results are summarized", async () => {
  const home = await project.homeWith("pi");
  const demo = { command: "node", args: [project.mcpServer(home)], exposure: "direct" };
  home.write(".pi/agent/mcp.json", { mcpServers: { demo } });
  const mock = await startMock([{ name: "mcp__demo__log", input: { lines: 30_000 } }]);
  const launch = pi(home, mock.url);
  await takeTurn(home, { ...launch, oneTurn: ["--tools", "mcp__demo__log", ...launch.oneTurn] });
  project.assertSmallWithError(mock.results()[0], /30001 lines/);
});
