import { test } from "node:test";
import { copilot, takeTurn } from "./home.ts";
import { startMock } from "./mock.ts";
import * as project from "./project.ts";

const bash = (command: string) => ({ name: "bash", input: { command, description: "A step" } });

test("Copilot CLI", async (t) => {
  const home = await project.homeWith("copilot");
  const mock = await startMock([
    bash(project.LONG_FAILURE),
    (earlier) => bash(project.showCommand(earlier)),
    bash(project.build(500, 250, 3)),
    bash("cat src/ledger/adjust.rs"),
    bash(project.DENIED_COMMAND),
  ]);
  await takeTurn(home, copilot(home, mock.url));
  const [long, shown, short, file, denied] = mock.results();
  const status = /\n<shellId: \d+ completed with exit code 3>$/;

  await t.test("a long failure arrives small", () => project.assertLongFailure(long, status));
  await t.test("`headroom show` comes back whole", () => project.assertWholeLog(shown, 150));
  await t.test("a shorter failure arrives small", () => project.assertSmallWithError(short, status));
  await t.test("a file that it cut has what was asked about", () => project.assertHasFocus(file, /sed -n/));
  await t.test("a denied command stays denied", () => project.assertDenied(home, denied, /was denied/));
});

test("Copilot CLI runs a project's hook, and keeps a result when the binary fails", async () => {
  const home = await project.homeWith("copilot", "--project");
  await home.run("git", "init");
  home.write(".copilot/config.json", { trustedFolders: [home.project] });
  project.replaceBinary(home, "cat >> ~/requests; exit 2");
  const mock = await startMock([bash(project.build(300, 300, 3))]);
  await takeTurn(home, copilot(home, mock.url));
  project.assertWholeLog(mock.results()[0], 299);
  await home.run("grep", "-q", "Compiling", `${home.folder}/requests`);
});
