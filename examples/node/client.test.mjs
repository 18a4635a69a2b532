// Run with `node --test`, with `clawmem-conformance` on the path.
import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";

import { MemoryClient } from "./client.mjs";
import { startServer } from "./server.mjs";

describe("the memory client", () => {
  let server, account, client;

  const inject = (...faults) => server.control("POST", "/faults", { faults });
  const writes = () => server.control("GET", "/requests?method=POST&path=/repos/*/issues");

  before(async () => {
    server = await startServer();
    [account] = server.accounts;
    client = new MemoryClient({ apiUrl: server.api_url, ...account });
  });
  beforeEach(() => server.control("POST", "/reset"));
  after(() => server?.stop());

  test("labels what it stores", async () => {
    await client.remember("Deploys stop on Friday");

    const [write] = await writes();
    assert.equal(write.actor, account.login);
    assert.deepEqual(write.body.labels, ["type:memory"]);
    assert.equal(write.reply.number, 1);
  });

  test("tries again after a proxy's error page", async () => {
    await inject("html POST /repos/*/issues times=2");

    await client.remember("Deploys stop on Friday");

    assert.deepEqual((await writes()).map((it) => it.status), [502, 502, 201]);
    const [{ struck }] = await server.control("GET", "/faults");
    assert.equal(struck, 2);
  });

  for (const fault of ["drop-reply", "cut", "malformed"]) {
    test(`stores once despite ${fault}`, async () => {
      await inject(`${fault} POST`);

      await client.remember("Deploys stop on Friday");

      assert.deepEqual((await writes()).map((it) => it.fault), [`${fault} POST`]);
      assert.equal((await client.recall("when do deploys stop")).length, 1);
    });
  }

  test("gives up when its token stops working", async () => {
    await inject("401 POST /repos/*/issues after=1 times=1");

    await client.remember("First");
    await assert.rejects(client.remember("Second"), /401/);

    assert.deepEqual((await writes()).map((it) => it.status), [201, 401]);
  });

  test("recalls a memory that is a year old", async () => {
    await server.control("POST", "/clock", { now: "2030-01-01", frozen: true });
    await client.remember("Deploys stop on Friday");
    await server.control("POST", "/clock", { advance: 365 * 86400 });

    const [memory] = await client.recall("deploys");

    assert.equal(memory.created_at, "2030-01-01T00:00:00Z");
  });
});
