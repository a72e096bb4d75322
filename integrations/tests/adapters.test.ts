// What the adapters decide without the binary. `tests/hosts/run` tests them inside the hosts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Hook, type Host } from "../hook.ts";
import { Sessions } from "../opencode-sessions.ts";

const RESULT = { session: "s", tool: "bash", arguments: {}, is_error: false };
const LONG = "x".repeat(2000);

function hostThat(reply: () => string) {
  const [requests, warnings]: [string[], string[]] = [[], []];
  const host: Host = {
    async run(stdin) {
      requests.push(stdin);
      return reply();
    },
    warn: (message) => warnings.push(message),
  };
  return { host, requests, warnings };
}

const shrinking = (threshold_bytes = 2000) =>
  hostThat(() =>
    JSON.stringify({
      settings: { ...new Hook().settings, threshold_bytes },
      shrunk: { text: "short", summary: "" },
    }),
  );

test("a result under the threshold, in bytes, starts no process", async () => {
  const [hook, { host, requests }] = [new Hook(), shrinking(300)];
  await hook.loadSettings(host);
  assert.equal(await hook.shrink(host, RESULT, "x".repeat(299)), undefined);
  assert.equal(requests.length, 1);
  assert.ok(await hook.shrink(host, RESULT, "日".repeat(100)));
});

test("any failure leaves results as they were, with one notice", async () => {
  for (const reply of [
    () => assert.fail("no such file"),
    () => "usage: headroom",
    () => "{}",
    () => "null",
  ]) {
    const [hook, { host, warnings }] = [new Hook(), hostThat(reply)];
    assert.equal(await hook.shrink(host, RESULT, LONG), undefined);
    assert.equal(await hook.shrink(host, RESULT, LONG), undefined);
    assert.equal(warnings.length, 1);
  }
});

test("only the text of text blocks changes", async () => {
  const image = { type: "image", data: LONG };
  const given = [image, { type: "text", text: LONG, annotations: 1 }];
  const { blocks } = await new Hook().shrinkBlocks(shrinking().host, RESULT, given);
  assert.deepEqual(blocks, [image, { type: "text", text: "short", annotations: 1 }]);
});

test("half a surrogate pair is not sent", async () => {
  const { host, requests } = shrinking();
  await new Hook().shrink(host, RESULT, `${LONG}\ud83d`);
  assert.ok(JSON.parse(requests[0] ?? "").text.endsWith("\ufffd"));
});

test("a request carries its agent's latest requests and calls, clipped", async () => {
  const [hook, { host, requests }] = [new Hook(), shrinking()];
  for (const text of ["a", "b", "c", "d"]) hook.history.addRequest(RESULT, text);
  for (let index = 0; index < 50; index++)
    await hook.shrink(host, { ...RESULT, arguments: [index, LONG + LONG] }, "ok");
  await hook.shrink(host, RESULT, LONG);
  await hook.shrink(host, { ...RESULT, agent: "inner" }, LONG);
  const [own, inner] = requests.map((request) => JSON.parse(request));
  assert.deepEqual(
    [own.requests, own.calls.length, own.calls[0].arguments],
    [["b", "c", "d"], 40, [10, LONG]],
  );
  assert.deepEqual([inner.requests, inner.calls], [own.requests, []]);
});

test("the newest 50 finished sessions are remembered, and those still running", () => {
  const sessions = new Sessions();
  sessions.count("running");
  for (let index = 0; index < 200; index++) {
    sessions.count(`s${index}`);
    assert.ok(sessions.finish(`s${index}`));
  }
  assert.equal(sessions.size, 51);
  assert.ok(!sessions.finish("s199"), "nothing is new");
  assert.deepEqual(
    ["running", "s150", "s149"].map((id) => sessions.count(id)),
    [2, 2, 1],
  );
});

test("a subagent counts for its parent", () => {
  const sessions = new Sessions();
  sessions.adopt("child", "root");
  sessions.adopt("grandchild", "child");
  assert.deepEqual(
    ["root", "grandchild"].map((id) => sessions.count(id)),
    [1, 2],
  );
  assert.deepEqual(
    ["grandchild", "root"].map((id) => sessions.finish(id)),
    [false, true],
  );
});
