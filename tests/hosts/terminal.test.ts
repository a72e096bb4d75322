// What a person sees of each adapter, in tmux.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { claudeCode, type Home, opencode, pi } from "./home.ts";
import { LAST_WORDS, startMock } from "./mock.ts";
import * as project from "./project.ts";

const PATIENCE_MS = 90_000;
const POLL_MS = 100;
/** Keys that come faster are taken for a paste. */
const TYPING_PAUSE_MS = 700;

let terminals = 0;

async function openTerminal(home: Home, command: string[]) {
  // A server that was just killed may still hold its socket.
  const socket = `${home.folder}/tmux-${++terminals}`;
  const tmux = async (...args: string[]) => (await home.run("tmux", "-S", socket, ...args)).stdout;
  await tmux("new-session", "-d", "-x", "160", "-y", "60", ...command);
  return {
    async see(pattern: RegExp): Promise<string> {
      for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(POLL_MS)) {
        const screen = await tmux("capture-pane", "-p");
        if (pattern.test(screen)) return screen;
        assert.ok(Date.now() < deadline, `${pattern} is not on the screen:\n${screen}`);
      }
    },
    async enter(text: string) {
      await tmux("send-keys", "-l", text);
      await sleep(TYPING_PAUSE_MS);
      await tmux("send-keys", "Enter");
    },
    close: () => tmux("kill-server"),
  };
}

const bash = (command: string, name = "bash") => ({ name, input: { command, description: "A step" } });
const failures = (count: number) =>
  Array.from({ length: count }, (_, index) => bash(project.build(300 + index, 200, 3)));

for (const name of ["opencode", "kilo"]) {
  test(`${name} shows toasts, the sidebar and /headroom-stats`, async (t) => {
    const home = await project.homeWith(name);
    // The pause keeps the first toast on the screen before the summary replaces it.
    const mock = await startMock([...failures(5), bash("sleep 3")]);
    const terminal = await openTerminal(home, opencode(home, mock.url, {}, name).command);
    t.after(terminal.close);
    await terminal.see(/Ask anything/);
    await terminal.enter("go");
    await terminal.see(/So far: ~[\d,]+ tokens saved/);
    await terminal.see(/This session: ~[\d,]+ tokens saved/);
    await terminal.see(/Headroom.*~[\d,]+ tokens saved.* 5 compressions.* ms, \w+ overhead.*×5: [\d.]+ ms/s);
    await terminal.enter("/headroom-stats");
    await terminal.see(/Headroom stats +esc.*5 compressions/s);
  });
}

test("Pi shows a footer, entries that persist, and /headroom", async (t) => {
  const home = await project.homeWith("pi");
  const mock = await startMock(failures(2));
  const { command } = pi(home, mock.url);
  const entry = /headroom: bash ~[\d,]+ → ~\d+ tokens/;
  const footer = /headroom: ~[\d,]+ tokens saved \(\d+%\) in 2 compressions/;
  let terminal = await openTerminal(home, command);
  t.after(() => terminal.close());
  await terminal.see(/headroom: nothing shrunk yet/);
  await terminal.enter("go");
  await terminal.see(footer);
  await terminal.see(entry);
  // The space closes the list of completions.
  await terminal.enter("/headroom stats ");
  await terminal.see(/ms, \w+ overhead/);
  await terminal.enter("/headroom health ");
  await terminal.see(/Healthy/);
  await terminal.enter("/headroom off ");
  await terminal.see(/headroom: off/);
  await terminal.close();

  terminal = await openTerminal(home, [...command, "--continue"]);
  await terminal.see(entry);
  await terminal.see(/headroom: off/);
  await terminal.enter("/headroom on ");
  await terminal.see(footer);
  await terminal.close();

  home.env.PI_HEADROOM_MODE = "quiet";
  terminal = await openTerminal(home, [...command, "--continue"]);
  assert.doesNotMatch(await terminal.see(footer), entry);
  await terminal.enter("/headroom silent ");
  await terminal.see(/^(?!.*tokens saved).*in silent mode/s);
});

test("Claude Code gives one notice of a broken config", async (t) => {
  const home = await project.homeWith("claude-code");
  home.write(".config/headroom/config.toml", "treshold = 1\n");
  home.write(".claude.json", {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy"] },
    projects: { [home.project]: { hasTrustDialogAccepted: true } },
  });
  const mock = await startMock([300, 301].map((lines) => bash(project.build(lines, 200, 0), "Bash")));
  const terminal = await openTerminal(home, claudeCode(home, mock.url).command);
  t.after(terminal.close);
  await terminal.see(/for shortcuts/);
  await terminal.enter("go");
  const screen = await terminal.see(new RegExp(LAST_WORDS));
  assert.equal(screen.match(/results are not shrunk/g)?.length, 1, screen);
});
