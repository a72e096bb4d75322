import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { claudeCode, takeTurn } from "./home.ts";
import { SUBAGENT_PROMPT, startMock } from "./mock.ts";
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
    bash(project.LONG_FAILURE),
    bash(`trap ': >cleaned' EXIT; ${project.LONG_FAILURE}`),
    bash(project.build(6000, 3000, 0)),
    { name: "Read", input: { file_path } },
    { name: "Read", input: { file_path, offset: 2, limit: 900 } },
    { name: "Grep", input: { pattern: "pub fn", output_mode: "content" } },
    { name: "mcp__demo__log", input: {} },
    { name: "Glob", input: { pattern: "**/*.sql" } },
    bash(project.DENIED_COMMAND),
    { name: "Read", input: { file_path } },
  ]);
  await takeTurn(home, claudeCode(home, mock.url));
  const [failure, shown, longFailure, trapped, saved, read, range, hits, mcp, files, denied, again] =
    mock.results();

  await t.test("a failure arrives small, with its error and status", () => {
    project.assertSmallWithError(failure, /^Exit code 3\n/);
    assert.ok(failure?.isError);
  });
  await t.test("`headroom show` comes back whole", () => project.assertWholeLog(shown, 150));
  await t.test("a long failure arrives small, with the error and the ending that the host dropped", () => {
    project.assertLongFailure(longFailure, /^Exit code 3\n/);
    assert.ok(longFailure?.isError);
    assert.deepEqual(readdirSync(`${home.folder}/.cache/headroom/failures`), []);
  });
  await t.test("a command's own trap runs, and its result says what was dropped", () => {
    assert.match(trapped?.text ?? "", /^Exit code 3\n.*dropped the end .* 2>&1 \| headroom\]/s);
    assert.ok(existsSync(`${home.project}/cleaned`));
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
  await t.test("it has what was asked about, and is whole the second time", () =>
    project.assertFocused(read, again, /offset and limit/),
  );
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

for (const shell of ["/bin/bash", "/bin/zsh"]) {
  test(`Claude Code's long failures come back in parallel, from a subagent and after a timeout, in ${shell}`, async () => {
    const home = await project.homeWith("claude-code");
    Object.assign(home.env, { SHELL: shell, CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1" });
    const ends = ["first", "second"];
    for (const end of ends)
      home.write(`project/${end}`, `${"retrying the download\n".repeat(6000)}error: ${end}\n`);
    const mock = await startMock(
      [
        // It runs at once only commands that change nothing.
        ends.map((end) => bash(`cat ${end} missing | cat; ls missing`)),
        { name: "Bash", input: { command: `${project.LONG_FAILURE}; sleep 60`, timeout: 5000 } },
        {
          name: "Agent",
          input: { description: "Build", prompt: SUBAGENT_PROMPT, subagent_type: "general-purpose" },
        },
      ],
      [bash(project.LONG_FAILURE)],
    );
    await takeTurn(home, claudeCode(home, mock.url));
    const [first, second, timedOut] = mock.results();
    assert.deepEqual(
      [first, second].map((result) => result?.text.match(/error: (\w+)/)?.[1]),
      ends,
    );
    project.assertLongFailure(timedOut, /^Exit code 143\nCommand timed out/);
    project.assertLongFailure(mock.subagentResults()[0], /^Exit code 3\n/);
  });
}
