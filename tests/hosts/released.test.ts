// The adapters of 0.1.0, taken from the repository's history, with the binary of today.

import assert from "node:assert/strict";
import { test } from "node:test";
import { claudeCode, opencode, pi, takeTurn } from "./home.ts";
import { startMock } from "./mock.ts";
import * as project from "./project.ts";

const RELEASE = "b088d52";
const HOSTS = [
  {
    name: "opencode",
    launch: opencode,
    folder: ".config/opencode/plugins/headroom",
    files: { "process.ts": "process.ts", "opencode.ts": "opencode.ts" },
  },
  {
    name: "pi",
    launch: pi,
    folder: ".pi/agent/extensions/headroom",
    files: { "process.ts": "process.ts", "index.ts": "pi.ts" },
  },
  {
    name: "claude-code",
    launch: claudeCode,
    folder: ".claude/skills/headroom/hooks",
    files: { "register.ts": "claude-code.ts" },
  },
];

for (const { name, launch, folder, files } of HOSTS) {
  test(`${name} with the adapter of 0.1.0`, async () => {
    const home = await project.homeWith(name);
    const git = ["-c", "safe.directory=*", "-C", import.meta.dirname, "show"];
    for (const [installed, source] of Object.entries({ ...files, "hook.ts": "hook.ts" })) {
      const { stdout } = await home.run("git", ...git, `${RELEASE}:integrations/${source}`);
      home.write(`${folder}/${installed}`, stdout);
    }
    const tool = name === "claude-code" ? "Bash" : "bash";
    const shell = (command: string) => ({ name: tool, input: { command, description: "A step" } });
    const mock = await startMock([
      shell(project.build(300, 200, 3)),
      (earlier) => shell(project.showCommand(earlier)),
    ]);
    await takeTurn(home, launch(home, mock.url));
    const [failure, shown] = mock.results();
    project.assertSmallWithError(failure, /(code|status) 3/);
    project.assertWholeLog(shown, 150);
    await assert.rejects(home.run("headroom", "doctor"), {
      stdout: new RegExp(`run .headroom install ${name}`),
    });
  });
}
