// Starts `headroom hook` in hosts that run on Node or Bun.

import { execFile } from "node:child_process";
import { BINARY, TIMEOUT_MS } from "./hook.ts";

const MAX_REPLY_BYTES = 64 * 1024 * 1024;

export function run(stdin: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT_MS, killSignal: "SIGKILL", maxBuffer: MAX_REPLY_BYTES } as const;
    const child = execFile(BINARY, ["hook"], options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else
        reject(new Error(error.killed ? `no reply within ${TIMEOUT_MS / 1000} s` : stderr || error.message));
    });
    // A binary that fails closes the pipe early, and the callback reports that.
    child.stdin?.on("error", () => {}).end(stdin);
  });
}
