// The project that every host works in, and what must be true of the results that reach the model.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { GEMINI_SETTINGS, Home } from "./home.ts";
import type { ToolResult } from "./mock.ts";

export const ERROR = "error[E0308]: mismatched types";
export const DENIED_COMMAND = "touch denied";
const ENDING = "make: *** [Makefile:7: all] Error 1";
/** Well under 1,000 tokens. */
const SMALL_BYTES = 2000;

/** Prints that many lines, the error at that line, and exits with that status. Line 6000 is an ending. */
export const build = (lines: number, errorLine: number, status: number) =>
  `./build.sh ${lines} ${errorLine} ${status}`;

/** On a busy machine OpenCode misses output that comes just as a command starts or ends. */
const BUILD_SCRIPT = `#!/bin/sh
sleep 0.5
seq -f '   Compiling part-%g v1.0.0' "$1" | sed "$2s/.*/${ERROR}/; 6000s/.*/${ENDING}/"
sleep 0.5
exit "$3"
`;

/** The function that the user's request names. */
const ASKED_FOR = 77;
export const SOURCE = Array.from({ length: 100 }, (_, index) => [
  `pub fn adjust_${index}${index === ASKED_FOR ? "_settle_refund" : ""}(total: u64) -> u64 {`,
  ...Array.from({ length: 8 }, (_, step) => `    let total = total.wrapping_mul(${index + 3}) + ${step};`),
  "    total",
  "}",
]).flat();

const FILE_NAMES = Array.from({ length: 90 }, (_, index) => `step_${index}.sql`);

export async function homeWith(host: string, ...options: string[]): Promise<Home> {
  const home = new Home();
  home.write("project/build.sh", BUILD_SCRIPT);
  home.write("project/src/ledger/adjust.rs", `${SOURCE.join("\n")}\n`);
  for (const name of FILE_NAMES) home.write(`project/src/ledger/migrations/applied/${name}`, "");
  if (host === "gemini") home.write(".gemini/settings.json", GEMINI_SETTINGS);
  await home.run("headroom", "install", host, ...options);
  return home;
}

/** An MCP server on stdio, with one tool that returns a log of `lines`, or else `text`. */
export function mcpServer(home: Home): string {
  const server = `
    const log = ({ lines = 400, text }) => {
      const half = "retrying the download\\n".repeat(lines / 2);
      return text ?? half + "${ERROR}\\n" + half;
    };
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method, params } = JSON.parse(line);
      const result = {
        initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "demo", version: "1" } },
        "tools/list": { tools: [{ name: "log", description: "A log", inputSchema: { type: "object", properties: { lines: { type: "number" }, text: { type: "string" } } } }] },
        "tools/call": { content: [{ type: "text", text: log(params?.arguments ?? {}) }] },
      }[method];
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
    });`;
  return home.write("mcp.cjs", server);
}

/** Reads back lines 1 to 150 of the first result. */
export function showCommand([first]: ToolResult[]): string {
  return `headroom show ${first?.text.match(/headroom show (\w{12})/)?.[1]} 1-150`;
}

export function assertSmallWithError(result: ToolResult | undefined, ...alsoHeld: RegExp[]) {
  const text = result?.text ?? "";
  assert.ok(text.length < SMALL_BYTES && text.includes(ERROR), text.slice(0, SMALL_BYTES));
  for (const pattern of [/headroom show \w{12}/, ...alsoHeld]) assert.match(text, pattern);
}

export const LONG_FAILURE = build(6000, 3000, 3);

/** The result of `LONG_FAILURE` is small, and has its middle error, its ending and its status. */
export function assertLongFailure(result: ToolResult | undefined, status: RegExp) {
  assertSmallWithError(result, status, /6000 lines/);
  assert.ok(result?.text.includes(ENDING), result?.text);
}

/** The large file is cut, has the body that the user asked about, and names the way to a range. */
export function assertHasFocus(result: ToolResult | undefined, way: RegExp) {
  const text = result?.text ?? "";
  assert.equal(text.split(`mul(${ASKED_FOR + 3})`).length - 1, 8, text);
  assert.match(text.match(/\[… parts of this file.*/)?.[0] ?? "", way);
}

/** Of two reads of the large file, the second is whole. */
export function assertFocused(first: ToolResult | undefined, second: ToolResult | undefined, way: RegExp) {
  assertHasFocus(first, way);
  assert.equal(second?.text.match(/wrapping_mul/g)?.length, 800);
}

export function assertWholeLog(result: ToolResult | undefined, lines: number) {
  const expected = Array.from({ length: lines }, (_, index) => `Compiling part-${index + 1} v1.0.0`);
  const shown = result?.text.split("\n").slice(0, lines);
  assert.deepEqual(
    shown?.map((line) => line.trim()),
    expected,
  );
}

/** Each line must be the one that its gutter, or else the marker above it, says it is. */
export function assertTrueLineNumbers(lines: string[], gutter?: RegExp) {
  assert.ok(lines.length > 10 && lines.length < SOURCE.length * 0.8, `${lines.length} lines`);
  let number = 1;
  // A marker may follow the line above the gap.
  const parts = lines.flatMap((line) =>
    /^\[(headroom|… parts of)/.test(line) ? [] : line.split(/ (?=\[… )/),
  );
  for (const line of parts) {
    const gap = line.match(/^\[… lines? (\d+)(?:-(\d+))?/);
    if (gap) {
      assert.equal(Number(gap[1]), number, line);
      number = Number(gap[2] ?? gap[1]) + 1;
      continue;
    }
    if (gutter) assert.equal(Number(line.match(gutter)?.[1]), number, line);
    assert.equal(gutter ? line.replace(gutter, "") : line, SOURCE[number++ - 1]);
  }
  assert.equal(number, SOURCE.length + 1);
}

export function assertCompactListing(result: ToolResult | undefined) {
  const text = result?.text ?? "";
  assert.ok(
    FILE_NAMES.every((name) => text.includes(name)),
    text,
  );
  assert.ok(text.length < SMALL_BYTES, text);
}

export function assertDenied(home: Home, result: ToolResult | undefined, refusal: RegExp) {
  assert.match(result?.text ?? "", refusal);
  assert.ok(!existsSync(join(home.project, "denied")));
}

/** Puts a script first on PATH, where a project's adapter looks for the binary. */
export function replaceBinary(home: Home, script: string) {
  home.write("bin/headroom", `#!/bin/sh\n${script}\n`);
  home.env.PATH = `${home.folder}/bin:${home.env.PATH}`;
}
