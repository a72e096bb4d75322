import { test } from "node:test";
import { opencode, takeTurn } from "./home.ts";
import { startMock } from "./mock.ts";
import * as project from "./project.ts";

const bash = (command: string) => ({ name: "bash", input: { command, description: "A step" } });
const read = { name: "read", input: { filePath: "src/ledger/adjust.rs" } };

for (const options of [[], ["--project"]]) {
  test(`Kilo ${options}`, async (t) => {
    const home = await project.homeWith("kilo", ...options);
    const mock = await startMock([bash(project.LONG_FAILURE), read, read, bash(project.DENIED_COMMAND)]);
    const permission = { bash: { "*": "allow", "touch *": "deny" } };
    await takeTurn(home, opencode(home, mock.url, { permission }, "kilo"));
    const [failure, first, second, denied] = mock.results();
    await t.test("a long failure arrives small", () => project.assertLongFailure(failure, /exit status 3/));
    await t.test("a read has its focus", () => project.assertFocused(first, second, /offset and limit/));
    await t.test("a denied command stays denied", () => project.assertDenied(home, denied, /prevents you/));
  });
}
