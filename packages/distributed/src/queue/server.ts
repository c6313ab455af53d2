// The Redis or Valkey server. Its password stays in this file: the client's errors carry the
// commands that caused them, so they are only ever passed on as scrubbed text.
import { isIP } from "node:net";
import { PairmillError } from "@pairmill/core";
import { invalidOption, messageOf } from "@pairmill/core/internal";
import { importOptional } from "@pairmill/stream/internal";
import type { Redis } from "ioredis";

export const QUEUE_NAME = "pairmill";

const CONNECT_MS = 10_000;
/** However short the time-out, a server gets this long to answer. */
export const LEAST_PATIENCE_MS = 2000;
const RECONNECT_MS = 250;

export function loadBullmq(): Promise<typeof import("bullmq")> {
  return importOptional("bullmq", "a queue", () => import("bullmq"));
}

export class Server {
  /** Its URL without the user and password. */
  readonly name: string;
  readonly #url: URL;
  readonly #username: string | undefined;
  readonly #password: string | undefined;

  constructor(text: string) {
    try {
      this.#url = new URL(text);
      const { protocol, hostname, pathname, search, hash, username, password } = this.#url;
      const isRedis = /^rediss?:$/.test(protocol) && hostname !== "" && /^(\/\d*)?$/.test(pathname);
      if (!isRedis || search || hash) throw new Error();
      this.#username = decodeURIComponent(username) || undefined;
      this.#password =
        decodeURIComponent(password) || process.env.PAIRMILL_QUEUE_PASSWORD || undefined;
    } catch {
      throw invalidOption(
        "`queue` is not a Redis URL",
        "write redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS; percent-encode the password, or set PAIRMILL_QUEUE_PASSWORD",
      );
    }
    this.name = `${this.#url.protocol}//${this.#url.host}${this.#url.pathname}`;
  }

  /**
   * The first connection must succeed; a lost one is retried forever. Meanwhile commands wait with
   * `waitsForReconnect`, and otherwise fail.
   */
  async connect(
    waitsForReconnect: boolean,
    signal: AbortSignal | undefined,
    timeoutMs: number = CONNECT_MS,
  ): Promise<Redis> {
    const { Redis } = await importOptional("ioredis", "a queue", () => import("ioredis"));
    const { protocol, hostname, port, pathname } = this.#url;
    const host = hostname.replace(/^\[|\]$/g, "");
    const redis = new Redis({
      host,
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      username: this.#username,
      password: this.#password,
      ...(protocol === "rediss:" && { tls: isIP(host) ? {} : { servername: host } }),
      lazyConnect: true,
      retryStrategy: () => RECONNECT_MS,
      ...(waitsForReconnect
        ? { maxRetriesPerRequest: null }
        : { maxRetriesPerRequest: 0, enableOfflineQueue: false, commandTimeout: CONNECT_MS }),
    });
    let timer: NodeJS.Timeout | undefined;
    let onAbort = (): void => undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        timer = setTimeout(
          reject,
          Math.min(CONNECT_MS, Math.max(LEAST_PATIENCE_MS, timeoutMs)),
          new Error("it does not answer"),
        );
        onAbort = reject;
        signal?.throwIfAborted();
        signal?.addEventListener("abort", onAbort);
        // This listener stays: without one, the client prints its errors.
        redis.on("error", reject);
        redis
          .connect()
          .then(() => this.#refuseClusterMode(redis))
          .then(resolve, reject);
      });
      return redis;
    } catch (error) {
      redis.disconnect();
      signal?.throwIfAborted();
      throw error instanceof PairmillError ? error : this.failure(error);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
    }
  }

  async #refuseClusterMode(redis: Redis): Promise<void> {
    // Some hosted servers do not allow the question.
    if (!(await redis.info("cluster").catch(() => "")).includes("cluster_enabled:1")) return;
    throw new PairmillError("UNSUPPORTED", `the queue at ${this.name} is in cluster mode`, {
      hint: "use a server with `cluster-enabled no`; a small one will do, since it holds no text",
    });
  }

  describe(error: unknown): string {
    const text = messageOf(error) || String((error as NodeJS.ErrnoException).code);
    return this.#password ? text.replaceAll(this.#password, "***") : text;
  }

  failure(error: unknown): PairmillError {
    const problem = this.describe(error);
    const hint = /NOAUTH|WRONGPASS|NOPERM|password/i.test(problem)
      ? "give the right password in PAIRMILL_QUEUE_PASSWORD, or in the URL"
      : /certificate/i.test(problem)
        ? "name the file of the authority that signed it in NODE_EXTRA_CA_CERTS"
        : "check that Redis or Valkey runs there, and whether it wants redis:// or rediss://";
    return new PairmillError("READ_FAILED", `cannot use the queue at ${this.name}: ${problem}`, {
      hint,
    });
  }
}
