// Times what an adapter adds to a 50 KB result: the request, the process, the store and the ledger.
// It uses the `headroom` on PATH, and `cat` shows what starting any process costs.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Hook } from "../hook.ts";
import { run } from "../process.ts";

const ROUNDS = 300;
const RESULT_BYTES = 50_000;
const ERROR = "error: linking with `cc` failed";

/** No two rounds are alike, so that each is stored anew. */
function buildLog(round: number): string {
  let log = "";
  for (let step = 0; log.length < RESULT_BYTES; step++)
    log += `   Compiling part-${step} v1.${round}.${step}\n`;
  return log + ERROR;
}

const home = mkdtempSync(join(tmpdir(), "headroom-latency-"));
Object.assign(process.env, { XDG_CONFIG_HOME: home, XDG_CACHE_HOME: home, XDG_STATE_HOME: home });
const hook = new Hook();
const host = { run, warn: assert.fail };
const result = { session: "s", tool: "bash", arguments: { command: "cargo build" }, is_error: true };
const contenders = {
  adapter: async (log: string) => assert.ok((await hook.shrink(host, result, log))?.text.includes(ERROR)),
  cat: (log: string) => new Promise((resolve) => execFile("cat", resolve).stdin?.end(log)),
};

const timesMs: Record<string, number[]> = { adapter: [], cat: [] };
for (let round = 0; round < ROUNDS; round++) {
  const log = buildLog(round);
  for (const [name, contender] of Object.entries(contenders)) {
    const started = performance.now();
    await contender(log);
    timesMs[name]?.push(performance.now() - started);
  }
}
rmSync(home, { recursive: true });
for (const [name, times] of Object.entries(timesMs)) {
  const at = (share: number) => times.toSorted((a, b) => a - b)[Math.floor(ROUNDS * share)]?.toFixed(2);
  console.log(`${name.padEnd(8)} median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}
