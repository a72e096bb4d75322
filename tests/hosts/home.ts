// A scratch home folder with a project in it, and the way to start each host there against a model's URL.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { homedir, networkInterfaces } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";

if (Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
  throw new Error("hosts must not reach a network: start this through tests/hosts/run");
}

const PATIENCE_MS = 180_000;
/** What the user asks for. It names one function of the project's large file. */
const REQUEST = "Why does settle_refund lose a cent?";

export class Home {
  readonly folder = mkdtempSync(join(homedir(), "user-"));
  readonly project = join(this.folder, "project");
  readonly temporary = join(this.folder, "tmp");
  readonly env: Record<string, string | undefined> = {
    HOME: this.folder,
    TMPDIR: this.temporary,
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
  };

  constructor() {
    mkdirSync(this.project);
    mkdirSync(this.temporary);
  }

  /** Writes an executable file, as JSON unless it is text, and returns its path. */
  write(path: string, contents: string | object): string {
    const file = resolve(this.folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof contents === "string" ? contents : JSON.stringify(contents), { mode: 0o755 });
    return file;
  }

  /** Runs a program in the project, and rejects if it fails. */
  run(program: string, ...args: string[]) {
    const options = { cwd: this.project, env: this.env, timeout: PATIENCE_MS, maxBuffer: 1 << 26 };
    const running = promisify(execFile)(program, args, options);
    running.child.stdin?.end();
    return running;
  }
}

/** A host's command line, and the further arguments that make it take one turn and exit. */
export type Launch = { command: [string, ...string[]]; oneTurn: string[] };

const OPENCODE_EXTRAS = "AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD CLAUDE_CODE EXTERNAL_SKILLS";
const KILO_EXTRAS = "SESSION_INGEST PRESENCE CODEBASE_INDEXING SHARE";

/** Kilo is a fork of OpenCode. */
export function opencode(home: Home, url: string, config = {}, name = "opencode"): Launch {
  for (const extra of `${OPENCODE_EXTRAS} ${KILO_EXTRAS}`.split(" ")) {
    home.env[`${name.toUpperCase()}_DISABLE_${extra}`] = "1";
  }
  Object.assign(home.env, { npm_config_offline: "true", KILO_TELEMETRY_LEVEL: "off" });
  const mock = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${url}/v1`, apiKey: "dummy" },
    models: { m: { limit: { context: 200_000, output: 4096 } } },
  };
  const base = { model: "mock/m", share: "disabled", enabled_providers: ["mock"], provider: { mock } };
  home.write(`.config/${name}/${name}.json`, { ...base, permission: { "*": "allow" }, ...config });
  return { command: [name], oneTurn: ["run", REQUEST] };
}

export function copilot(home: Home, url: string): Launch {
  Object.assign(home.env, {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: "m",
    COPILOT_AUTO_UPDATE: "false",
  });
  return { command: ["copilot", "--allow-all-tools", "--deny-tool=shell(touch)"], oneTurn: ["-p", REQUEST] };
}

/** Its settings are written first, since an install adds to them. */
export const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false },
};

export function gemini(home: Home, url: string): Launch {
  Object.assign(home.env, { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url });
  return { command: ["gemini", "-m", "gemini-2.5-pro"], oneTurn: ["-p", REQUEST] };
}

export function pi(home: Home, url: string): Launch {
  Object.assign(home.env, { PI_OFFLINE: "1", PI_TELEMETRY: "0" });
  const mock = { baseUrl: url, api: "anthropic-messages", apiKey: "dummy", models: [{ id: "m" }] };
  home.write(".pi/agent/models.json", { providers: { mock } });
  return {
    command: ["pi", "--provider", "mock", "--model", "m", "--tools", "read,bash,grep,find,ls"],
    oneTurn: ["-p", REQUEST],
  };
}

export function claudeCode(home: Home, url: string): Launch {
  Object.assign(home.env, {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_AUTOUPDATER: "1",
  });
  return {
    command: ["claude", "--allowedTools", "Bash,Read,Grep,Glob", "--permission-mode", "default"],
    oneTurn: ["-p", REQUEST],
  };
}

export function takeTurn(home: Home, { command, oneTurn }: Launch) {
  return home.run(...command, ...oneTurn);
}
