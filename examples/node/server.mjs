// Starts the reference server for a test run, and steers it through /_control.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";

export async function startServer(...options) {
  const key = randomUUID();
  const child = spawn(
    "clawmem-conformance",
    ["serve", "--temporary", "--port", "0", "--json", "--exit-with-stdin", ...options],
    { env: { ...process.env, CLAWMEM_CONTROL_KEY: key }, stdio: ["pipe", "pipe", "inherit"] },
  );
  await once(child, "spawn");
  const exited = once(child, "exit");
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!line) throw new Error("the server did not start: see its message above");
  const ready = JSON.parse(line);

  async function control(method, path, body) {
    const reply = await fetch(ready.control_url + path, {
      method,
      headers: { Authorization: `token ${key}` },
      body: body && JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
    return reply.json();
  }

  async function stop() {
    child.stdin.end();
    await exited;
  }

  return { ...ready, control, stop };
}
