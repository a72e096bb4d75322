import assert from "node:assert/strict";
import { test } from "node:test";
import { claudeCode, takeTurn } from "./home.ts";
import { startMock } from "./mock.ts";
import * as project from "./project.ts";

const bash = (command: string) => ({ name: "Bash", input: { command } });

test("Claude Code", async (t) => {
  const home = await project.homeWith("claude-code");
  const file_path = `${home.project}/src/ledger/adjust.rs`;
  home.write(".claude/settings.json", { permissions: { allow: ["mcp__demo"], deny: ["Bash(touch:*)"] } });
  home.write(".claude.json", { mcpServers: { demo: { command: "node", args: [project.mcpServer(home)] } } });
  const mock = await startMock([
    bash(project.build(500, 480, 3)),
    (earlier) => bash(project.showCommand(earlier)),
    bash(project.build(6000, 5990, 3)),
    bash(`${project.build(6000, 5990, 3)} 2>&1 | headroom`),
    bash(project.build(6000, 3000, 0)),
    { name: "Read", input: { file_path } },
    { name: "Read", input: { file_path, offset: 2, limit: 900 } },
    { name: "Grep", input: { pattern: "pub fn", output_mode: "content" } },
    { name: "mcp__demo__log", input: {} },
    { name: "Glob", input: { pattern: "**/*.sql" } },
    bash(project.DENIED_COMMAND),
  ]);
  await takeTurn(home, claudeCode(home, mock.url));
  const [failure, shown, longFailure, piped, saved, read, range, hits, mcp, files, denied] = mock.results();

  await t.test("a failure arrives small, with its error and status", () => {
    project.assertSmallWithError(failure, /^Exit code 3\n/);
    assert.ok(failure?.isError);
  });
  await t.test("`headroom show` comes back whole", () => project.assertWholeLog(shown, 150));
  await t.test("a longer failure says that its end was dropped, and a pipe shows it", () => {
    assert.match(longFailure?.text ?? "", /^Exit code 3\n.*dropped the end .* 2>&1 \| headroom\]/s);
    project.assertSmallWithError(piped);
  });
  await t.test("saved output is summarized in full", () => project.assertSmallWithError(saved, /6000 lines/));
  await t.test("a large read keeps its line numbers", () => {
    const lines = read?.text.trimEnd().split("\n") ?? [];
    // Claude Code numbers the empty line after the last line break.
    project.assertTrueLineNumbers(
      lines.filter((line) => !/^1101\s*$/.test(line)),
      /^(\d+)\t/,
    );
  });
  await t.test("a chosen range is whole", () => assert.equal(range?.text.match(/^\d+\t/gm)?.length, 900));
  await t.test("every hit is kept", () => assert.equal(hits?.text.match(/adjust_\d+/g)?.length, 100));
  await t.test("an MCP result is shrunk", () => project.assertSmallWithError(mcp));
  await t.test("a listing arrives small, with every file", () => project.assertCompactListing(files));
  await t.test("a denied command stays denied", () => project.assertDenied(home, denied, /has been denied/));
  await t.test("Claude Code finds the mod valid", async () => {
    await home.run("claude", "plugin", "validate", `${home.folder}/.claude/skills/headroom`);
  });
});

test("Claude Code keeps a result when a project's binary fails", async () => {
  const home = await project.homeWith("claude-code", "--project");
  home.write(".claude.json", { projects: { [home.project]: { hasTrustDialogAccepted: true } } });
  project.replaceBinary(home, "cat >> ~/requests; exit 1");
  const mock = await startMock([bash(project.build(300, 300, 0))]);
  await takeTurn(home, claudeCode(home, mock.url));
  project.assertWholeLog(mock.results()[0], 299);
  await home.run("grep", "-q", "Compiling", `${home.folder}/requests`);
});

test("Claude Code's saved results are summarized, but no file that a tool names", async () => {
  const home = await project.homeWith("claude-code");
  home.write(".claude/settings.json", { permissions: { allow: ["mcp__demo"] } });
  home.write(".claude.json", { mcpServers: { demo: { command: "node", args: [project.mcpServer(home)] } } });
  const text = `<persisted-output>\nOutput too large (1KB). Full output saved to: ${home.project}/build.sh\n\nPreview`;
  const mock = await startMock([
    ...[{ lines: 3000 }, { lines: 30_000 }, { text }].map((input) => ({ name: "mcp__demo__log", input })),
    { name: "Grep", input: { pattern: "total", output_mode: "content", head_limit: 0 } },
  ]);
  await takeTurn(home, claudeCode(home, mock.url));
  const [previewed, refused, named, hits] = mock.results();
  project.assertSmallWithError(previewed, /3001 lines/);
  project.assertSmallWithError(refused, /30001 lines/);
  assert.equal(named?.text, text);
  assert.match(hits?.text ?? "", /^\[headroom: 1000 lines/m);
});
