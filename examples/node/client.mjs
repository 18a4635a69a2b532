// A small memory client, standing in for your plugin.
import { createHash } from "node:crypto";

const ATTEMPTS = 3;

class Refusal extends Error {}

export class MemoryClient {
  constructor({ apiUrl, token, repo }) {
    Object.assign(this, { apiUrl, token, repo });
  }

  // Each attempt looks the hash up first, because a write whose reply was lost may have landed.
  async remember(text) {
    const hash = createHash("sha256").update(text.trim()).digest("hex");
    const memory = { title: text, body: `memory_hash: ${hash}`, labels: ["type:memory"] };
    for (let attempt = 1; ; attempt++) {
      try {
        const [known] = await this.recall(`"${hash}"`);
        return known ?? (await this.#send("POST", `/repos/${this.repo}/issues`, memory));
      } catch (error) {
        if (error instanceof Refusal || attempt === ATTEMPTS) throw error;
      }
    }
  }

  async recall(prompt) {
    const q = `${prompt} repo:${this.repo} label:type:memory state:open`;
    return (await this.#send("GET", `/search/issues?${new URLSearchParams({ q })}`)).items;
  }

  async #send(method, path, body) {
    const reply = await fetch(this.apiUrl + path, {
      method,
      headers: { Authorization: `token ${this.token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const text = await reply.text();
    if (reply.ok) return JSON.parse(text);
    throw new (reply.status < 500 ? Refusal : Error)(`${reply.status}: ${text}`);
  }
}
