// Connects the parts of the page to the worker.
import type { Job, Reply, Request } from "../messages.ts";
import { CorpusPicker } from "./corpus-picker.ts";
import { byId, saveAs } from "./dom.ts";
import { offerExamples } from "./examples.ts";
import { OneAtATime } from "./one-at-a-time.ts";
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
const download = byId<HTMLButtonElement>("download");
const showsSuperwords = byId<HTMLInputElement>("superwords");
const picker = new CorpusPicker({ onJob: startTraining, showProblem });
const size = new SizeControl(refresh);
const tokens = new TokenView();

/** What the worker's tokenizer was trained on. */
let trained: Job | undefined;
const wanted = (): { text: string; vocabSize: number } => ({
  text: text.value,
  vocabSize: size.value,
});
const plainView = new OneAtATime(byId("result"), () => send({ type: "view", ...wanted() }));
const superView = new OneAtATime(byId("super-result"), () =>
  send({ type: "viewSuperwords", ...wanted() }),
);

function startTraining(job: Job): void {
  clearProblem();
  // It would save the tokenizer from before.
  download.disabled = true;
  send({ type: "train", job });
}

function trainingStopped(outcome?: string): void {
  download.disabled = !trained;
  picker.settleOn(trained);
  showEnd(outcome);
}

function refresh(): void {
  byId("super-result").hidden = !showsSuperwords.checked;
  if (!trained) return;
  plainView.refresh();
  if (showsSuperwords.checked) superView.refresh();
}

function receive(reply: Reply): void {
  switch (reply.type) {
    case "progress":
      showProgress(reply);
      break;
    case "trained":
      trained = reply.job;
      size.largest = reply.vocabSize;
      download.disabled = false;
      picker.settleOn(trained);
      showTrained(reply);
      refresh();
      break;
    case "cancelled":
      trainingStopped("Cancelled");
      break;
    case "viewed":
      tokens.show(reply.view);
      plainView.ended();
      break;
    case "viewedSuperwords":
      tokens.showSuperwords(reply.view);
      superView.ended();
      break;
    case "exported":
      saveAs("tokenizer.json", new Blob([reply.json], { type: "application/json" }));
      break;
    case "failed":
      if (reply.request === "train") trainingStopped();
      if (reply.request === "view") plainView.ended();
      if (reply.request === "viewSuperwords") superView.ended();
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
showsSuperwords.addEventListener("change", refresh);
download.addEventListener("click", () => send({ type: "export", vocabSize: size.value }));

// The site keeps the page in its playground/ folder. Anywhere else there is nothing to go back to.
byId("docs").hidden = !/(?<!\/dist)\/playground\/[^/]*$/.test(location.pathname);
offerExamples(text, refresh);
picker.takeSample();
