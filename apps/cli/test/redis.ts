// A Redis of the test's own, on loopback.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { scratchFolder } from "./pairmill.ts";

export const REDIS = process.env.PAIRMILL_TEST_REDIS ?? "";

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function startRedis(flags = (port: number) => `--port ${port}`) {
  const [port, cwd] = [await freePort(), scratchFolder()];
  let server: ChildProcess;
  const boot = () =>
    new Promise<void>((resolve, reject) => {
      server = spawn(REDIS, ["--bind", "127.0.0.1", "--save", "", ...flags(port).split(" ")], {
        cwd,
      });
      let log = "";
      server.stdout?.on("data", (text) => {
        log += text;
        if (log.includes("Ready to accept")) resolve();
      });
      server.on("close", () => reject(new Error(log)));
    });
  onTestFinished(() => void server.kill("SIGKILL"));
  await boot();
  const client = new Redis({ host: "127.0.0.1", port, lazyConnect: true }).on("error", () => {});
  onTestFinished(() => client.disconnect());
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    client,
    /** How many orders workers have in hand. */
    active: () => client.llen("bull:pairmill:active"),
    freeze: () => server.kill("SIGSTOP"),
    async restartEmpty() {
      server.kill("SIGKILL");
      await once(server, "close");
      await boot();
    },
  };
}
