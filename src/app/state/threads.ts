// Starts workers under a Content-Security-Policy of their own, with no help from the host.
//
// A worker that is loaded by URL takes its policy from response headers, and a static host sends
// none. One that is made from a blob inherits the policy of its document. The page's forbids
// generated code, so the workers are made in an empty frame, public/workers.html.

import { type Remote, wrap } from "comlink";
import type { Role } from "../../../workers/main.ts";
import mainUrl from "../../../workers/main.ts?worker&url";

const FRAME_FILE = "workers.html";

export interface Thread<Api> {
  /** Calls wait until the worker has started. */
  readonly api: Remote<Api>;
  readonly terminate: () => void;
}

type WorkerMaker = (name: Role) => Worker;

async function openFrame(): Promise<WorkerMaker> {
  const frame = document.createElement("iframe");
  frame.hidden = true;
  frame.src = FRAME_FILE;
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.body.append(frame);
  });
  // A frame also "loads" when it is refused, or when the host sends an error page in its place.
  if (!frame.contentDocument?.querySelector("meta[content*='worker-src blob:']")) {
    frame.remove();
    throw new Error(`${FRAME_FILE} did not load in a frame.`);
  }
  const realm = frame.contentWindow as Window & typeof globalThis;
  const script = `import(${JSON.stringify(new URL(mainUrl, location.href))}).catch(reportError);`;
  const url = realm.URL.createObjectURL(new realm.Blob([script], { type: "text/javascript" }));
  return (name) => new realm.Worker(url, { type: "module", name });
}

let maker: Promise<WorkerMaker> | undefined;

export function startThread<Api>(role: Role, onCrash: (reason: string) => void): Thread<Api> {
  // What arrives through the frame's Worker object would have the frame's Map, Array and Object.
  const { port1, port2 } = new MessageChannel();
  let worker: Worker | undefined;
  let isTerminated = false;

  const start = (makeWorker: WorkerMaker): void => {
    if (!isTerminated) {
      const started = makeWorker(role);
      started.onmessage = () => started.postMessage("port", [port2]);
      started.onerror = (event) => {
        event.preventDefault();
        onCrash(event.message ?? "A worker's script did not load.");
      };
      worker = started;
    }
  };
  maker ??= openFrame();
  maker.then(start).catch((error: Error) => {
    maker = undefined;
    onCrash(error.message);
  });

  return {
    api: wrap<Api>(port1),
    terminate(): void {
      isTerminated = true;
      worker?.terminate();
      port1.close();
    },
  };
}
