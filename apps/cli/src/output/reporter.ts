import { escapeControls } from "@pairmill/core";
import type { RunEvent, RunSummary } from "@pairmill/stream";
import type { FlagGroup } from "../flags/flag.ts";
import type { ReportOptions } from "../flags/groups.ts";
import { formatSeconds } from "./amounts.ts";
import type { Failure } from "./failure.ts";
import { finishedLine, progressLine } from "./phases.ts";
import { ProgressRate } from "./progress-rate.ts";
import { respell } from "./respell.ts";
import { jsonText } from "./text.ts";

/** Where text goes. `columns` is set on a terminal. */
export interface Sink {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

/** The time between two showings of progress. */
const INTERVAL_MS = { bar: 100, json: 500, lines: 2000 };
const NODE_IDLE_MS = 1000;
const CLEAR_LINE = "\r\x1b[K";

/** All that a command says: results to stdout; progress, notes and errors to stderr. */
export class Reporter {
  readonly isJson: boolean;
  readonly isQuiet: boolean;
  readonly #style: keyof typeof INTERVAL_MS;
  readonly #groups: readonly FlagGroup[];
  readonly #out: Sink;
  readonly #log: Sink;
  #rate = new ProgressRate();
  #timer: NodeJS.Timeout | undefined;
  #lastProgressMs = 0;
  #isBarShown = false;

  constructor(
    options: ReportOptions & { groups?: readonly FlagGroup[] },
    out: Sink = process.stdout,
    log: Sink = process.stderr,
  ) {
    this.isJson = options.json ?? false;
    this.isQuiet = options.quiet ?? false;
    this.#style = this.isJson ? "json" : log.isTTY && process.env.TERM !== "dumb" ? "bar" : "lines";
    this.#groups = options.groups ?? [];
    this.#out = out;
    this.#log = log;
  }

  /** Progress is shown by the clock, so a stalled input still leaves lines in a log. */
  start(): void {
    if (this.isQuiet) return;
    this.#timer = setInterval(() => this.#showProgress(), INTERVAL_MS[this.#style]).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#clearBar();
  }

  /** For a library's `onProgress`. */
  readonly event = (event: RunEvent): void => {
    if (this.isQuiet && event.type !== "warning") return;
    if (event.type === "progress") {
      if (this.#rate.latest && event.node !== this.#rate.latest.node) {
        // When several nodes run at once, the bar stays with one until that goes idle.
        if (performance.now() - this.#lastProgressMs < NODE_IDLE_MS) return;
        this.#rate = new ProgressRate();
      }
      this.#lastProgressMs = performance.now();
      const isNewPhase = event.phase !== this.#rate.latest?.phase;
      this.#rate.add(event, performance.now());
      if (isNewPhase && this.#style !== "lines") this.#showProgress();
    } else if (event.type === "finished") {
      this.#rate = new ProgressRate();
      const line = finishedLine(event);
      this.#writeLog(event, line && nodeOf(event) + line);
    } else {
      const label = event.type === "warning" ? "warning: " : "";
      const notice = this.withFlags(event);
      this.#writeLog(notice, withHint(label + nodeOf(event) + notice.message, notice.hint));
    }
  };

  /** A library's text, with flags in place of the options that it names. */
  readonly respell = (text: string): string => respell(text, this.#groups);

  readonly withFlags = <Notice extends { message: string; hint?: string }>(
    notice: Notice,
  ): Notice => ({
    ...notice,
    message: this.respell(notice.message),
    hint: notice.hint && this.respell(notice.hint),
  });

  fail(failure: Failure): void {
    const error = { type: "error", ...this.withFlags(failure) };
    this.#writeLog(error, withHint(`error: ${error.message}`, error.hint));
  }

  /** What the command was asked for: the object under `--json`, and otherwise the lines. */
  result(object: object, lines: readonly string[]): void {
    this.stop();
    const shown = this.isJson ? [jsonText(object)] : lines.map(escapeControls);
    if (shown.length > 0) this.#out.write(`${shown.join("\n")}\n`);
  }

  /** The end of a run. Its time and peak memory are those of the whole process. */
  summarize<Summary extends Pick<RunSummary, "peakMemoryBytes">>(
    summary: Summary,
    lines: readonly string[],
  ): void {
    const seconds = performance.now() / 1000;
    const peakMemoryBytes = Math.max(summary.peakMemoryBytes, process.memoryUsage.rss());
    this.result({ ...summary, seconds, peakMemoryBytes }, this.isQuiet ? [] : lines);
  }

  #showProgress(): void {
    const { latest } = this.#rate;
    if (this.isJson) {
      if (latest) this.#writeLog(latest, undefined);
      return;
    }
    const nowMs = performance.now();
    const line = latest
      ? nodeOf(latest) + progressLine(latest, this.#rate.perSecond(nowMs), this.#style === "bar")
      : `Working, ${formatSeconds(nowMs / 1000)} so far`;
    this.#isBarShown = this.#style === "bar";
    // A line that wraps could not be cleared.
    const width = (this.#log.columns || 80) - 1;
    this.#log.write(this.#isBarShown ? CLEAR_LINE + line.slice(0, width) : `${line}\n`);
  }

  #writeLog(object: object, text: string | undefined): void {
    this.#clearBar();
    if (this.isJson) this.#log.write(`${jsonText(object)}\n`);
    else if (text !== undefined) this.#log.write(`${escapeControls(text)}\n`);
  }

  #clearBar(): void {
    if (this.#isBarShown) this.#log.write(CLEAR_LINE);
    this.#isBarShown = false;
  }
}

function nodeOf({ node }: RunEvent): string {
  return node === undefined ? "" : `${node}: `;
}

function withHint(text: string, hint: string | undefined): string {
  return hint ? `${text}\nhint: ${hint}` : text;
}
