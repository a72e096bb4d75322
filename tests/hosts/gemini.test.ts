import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { gemini, takeTurn } from "./home.ts";
import { startMock } from "./mock.ts";
import * as project from "./project.ts";

const shell = (command: string) => ({ name: "run_shell_command", input: { command } });
const read = { name: "read_file", input: { file_path: "src/ledger/adjust.rs" } };
/** Nothing allows `read_file`, which needs no approval by default. */
const POLICY = `rule = [
  { toolName = "run_shell_command", decision = "allow", priority = 100 },
  { toolName = "run_shell_command", commandPrefix = "touch", decision = "deny", priority = 200 },
]`;

test("Gemini CLI", async (t) => {
  const home = await project.homeWith("gemini");
  home.write(".gemini/policies/shell.toml", POLICY);
  const mock = await startMock([
    shell(project.LONG_FAILURE),
    (earlier) => shell(project.showCommand(earlier)),
    read,
    read,
    { name: "glob", input: { pattern: "**/*.sql" } },
    shell(project.DENIED_COMMAND),
  ]);
  await takeTurn(home, gemini(home, mock.url));
  const [failure, shown, first, second, files, denied] = mock.results();

  await t.test("a long failure arrives small, and still marked as untrusted", () =>
    project.assertLongFailure(failure, /^<untrusted_context.*\nExit Code: 3\n.*<\/untrusted_context>$/s),
  );
  await t.test("`headroom show` comes back whole", () =>
    assert.equal(shown?.text.match(/Compiling/g)?.length, 150),
  );
  await t.test("a read has its focus", () => project.assertFocused(first, second, /start_line and end_line/));
  await t.test("a listing arrives small, with every file", () => project.assertCompactListing(files));
  await t.test("a denied command stays denied", () => project.assertDenied(home, denied, /denied by policy/));
  await t.test("no file of ours is left", () =>
    assert.doesNotMatch(readdirSync(`${home.folder}/.gemini/tmp/project`).join(), /headroom/),
  );
});

test("Gemini CLI keeps a result when a project's binary fails", async () => {
  const home = await project.homeWith("gemini", "--project");
  home.write(".gemini/policies/shell.toml", POLICY);
  project.replaceBinary(home, "cat >> ~/requests; echo no >&2; exit 2");
  const mock = await startMock([shell(project.build(300, 300, 3))]);
  await takeTurn(home, gemini(home, mock.url));
  assert.equal(mock.results()[0]?.text.match(/Compiling/g)?.length, 299);
  await home.run("grep", "-q", "Compiling", `${home.folder}/requests`);
});
