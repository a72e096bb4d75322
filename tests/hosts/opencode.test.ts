import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { opencode, takeTurn } from "./home.ts";
import { listen, startMock } from "./mock.ts";
import * as project from "./project.ts";

const bash = (command: string) => ({ name: "bash", input: { command, description: "A step" } });
const filePath = "src/ledger/adjust.rs";

/** The text comes after more script than OpenCode shows. */
async function servePage(): Promise<string> {
  const script = "track({ page: 1 });\n".repeat(4000);
  const page = `<!doctype html>\n<html><head><script>${script}</script></head>
    <body><h1>Ledger</h1><p>Totals wrap around.</p></body></html>`;
  return listen(createServer((_request, response) => response.end(page)));
}

test("OpenCode", async (t) => {
  const home = await project.homeWith("opencode");
  const mock = await startMock([
    bash(project.LONG_FAILURE),
    (earlier) => bash(project.showCommand(earlier)),
    { name: "read", input: { filePath } },
    { name: "read", input: { filePath, offset: 2, limit: 900 } },
    { name: "grep", input: { pattern: "pub fn" } },
    { name: "demo_log", input: {} },
    { name: "webfetch", input: { url: await servePage(), format: "html" } },
    { name: "glob", input: { pattern: "**/*.sql" } },
    bash(project.DENIED_COMMAND),
    { name: "read", input: { filePath } },
  ]);
  const config = {
    permission: { bash: { "*": "allow", "touch *": "deny" } },
    mcp: { demo: { type: "local", command: ["node", project.mcpServer(home)] } },
  };
  await takeTurn(home, opencode(home, mock.url, config));
  const [failure, shown, read, range, hits, mcp, page, files, denied, again] = mock.results();

  await t.test("a long failure arrives small, with its status and the error that the host cut", () =>
    project.assertLongFailure(failure, /exit status 3/),
  );
  await t.test("`headroom show` comes back whole", () => project.assertWholeLog(shown, 150));
  await t.test("a large read keeps its line numbers and footer", () => {
    const body = read?.text.match(
      /<content>\n(.*)\n\n\(End of file - total 1100 lines\)\n<\/content>$/s,
    )?.[1];
    project.assertTrueLineNumbers(body?.split("\n") ?? [], /^(\d+): /);
  });
  await t.test("it has what was asked about, and is whole the second time", () =>
    project.assertFocused(read, again, /offset and limit/),
  );
  await t.test("a chosen range is whole", () => assert.equal(range?.text.match(/^\d+: /gm)?.length, 900));
  await t.test("every hit is kept", () => assert.equal(hits?.text.match(/adjust_\d+/g)?.length, 100));
  await t.test("an MCP result is shrunk", () => project.assertSmallWithError(mcp));
  await t.test("a page that the host cut arrives as all of its text", () =>
    assert.match(page?.text ?? "", /^# Ledger\n+Totals wrap around\.$/m),
  );
  await t.test("a listing arrives small, with every file", () => project.assertCompactListing(files));
  await t.test("a denied command stays denied", () => project.assertDenied(home, denied, /prevents you/));
});

test("OpenCode keeps a result when a project's binary fails", async () => {
  const home = await project.homeWith("opencode", "--project");
  project.replaceBinary(home, "cat >> ~/requests; exit 1");
  const mock = await startMock([bash(project.build(300, 300, 3))]);
  await takeTurn(home, opencode(home, mock.url));
  project.assertWholeLog(mock.results()[0], 299);
  await home.run("grep", "-q", "Compiling", `${home.folder}/requests`);
});

test("OpenCode's code mode gets the results that its script parses", async () => {
  const home = await project.homeWith("opencode");
  const rows = JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id, state: "ready" })));
  const code = `const rows = await tools.demo.log({ text: ${JSON.stringify(rows)} });
    return "rows: " + (typeof rows === "string" ? JSON.parse(rows) : rows).length;`;
  const mock = await startMock([{ name: "execute", input: { code } }]);
  home.env.OPENCODE_EXPERIMENTAL_CODE_MODE = "1";
  const mcp = { demo: { type: "local", command: ["node", project.mcpServer(home)] } };
  await takeTurn(home, opencode(home, mock.url, { mcp }));
  assert.match(mock.results()[0]?.text ?? "", /rows: 3000/);
});
