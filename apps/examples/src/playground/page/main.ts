// Connects the parts of the page to the worker.
import type { Job, Reply, Request } from "../messages.ts";
import { CorpusPicker } from "./corpus-picker.ts";
import { byId, saveAs } from "./dom.ts";
import { offerExamples } from "./examples.ts";
import { SizeControl } from "./size-control.ts";
import { clearProblem, showEnd, showProblem, showProgress, showTrained } from "./status.ts";
import { TokenView } from "./token-view.ts";

/** The bundled worker, which build.ts puts here. */
declare const WORKER_SOURCE: string;

const worker = new Worker(
  URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })),
);
const send = (request: Request): void => worker.postMessage(request);

const text = byId<HTMLTextAreaElement>("text");
const picker = new CorpusPicker({ onJob: startTraining, showProblem });
const size = new SizeControl(refresh);
const tokens = new TokenView();

/** What the worker's tokenizer was trained on. */
let trained: Job | undefined;
/** One view is asked for at a time, so that fast typing or dragging builds up no backlog. */
let view: "shown" | "awaited" | "outdated" = "shown";

function startTraining(job: Job): void {
  clearProblem();
  send({ type: "train", job });
}

function trainingStopped(outcome?: string): void {
  picker.settleOn(trained);
  showEnd(outcome);
}

function refresh(): void {
  if (!trained) return;
  if (view === "shown") send({ type: "view", text: text.value, vocabSize: size.value });
  view = view === "shown" ? "awaited" : "outdated";
  tokens.busy = true;
}

function viewEnded(): void {
  const isOutdated = view === "outdated";
  view = "shown";
  tokens.busy = false;
  if (isOutdated) refresh();
}

function receive(reply: Reply): void {
  switch (reply.type) {
    case "progress":
      showProgress(reply);
      break;
    case "trained":
      trained = reply.job;
      size.largest = reply.vocabSize;
      byId<HTMLButtonElement>("download").disabled = false;
      picker.settleOn(trained);
      showTrained(reply);
      refresh();
      break;
    case "cancelled":
      trainingStopped("Cancelled");
      break;
    case "viewed":
      tokens.show(reply.view);
      viewEnded();
      break;
    case "exported":
      saveAs("tokenizer.json", new Blob([reply.json], { type: "application/json" }));
      break;
    case "failed":
      if (reply.request === "train") trainingStopped();
      if (reply.request === "view") viewEnded();
      showProblem(reply.message, reply.hint);
      break;
  }
}

worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => receive(data));
worker.addEventListener("error", () => {
  showProblem("The trainer could not start", "try a current Chrome, Firefox or Safari");
});
text.addEventListener("input", refresh);
byId("cancel").addEventListener("click", () => send({ type: "cancel" }));
byId("download").addEventListener("click", () => send({ type: "export", vocabSize: size.value }));

// The site keeps the page in its playground/ folder. Anywhere else there is nothing to go back to.
byId("docs").hidden = !/(?<!\/dist)\/playground\/[^/]*$/.test(location.pathname);
offerExamples(text, refresh);
picker.takeSample();
