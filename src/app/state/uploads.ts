// The user's own files. They stay in this tab's memory, for the pictures alone.

import type { Upload } from "../../driver/data/upload.ts";
import { setUploads, validatorLane } from "./engine.ts";
import { JobQueue } from "./job-queue.ts";
import { complain, useStore } from "./store.ts";

const readers = new JobQueue(validatorLane());

/** Takes undefined to go back to the sample data. */
export function setUpload(input: string, upload: Upload | undefined): void {
  const others = [...useStore.getState().uploads].filter(([name]) => name !== input);
  setUploads(new Map(upload ? [...others, [input, upload]] : others));
}

export function loadFile(input: string, file: File): void {
  readers.add({
    async run(api) {
      const { answer, obstacle } = await api.readUpload(file);
      if (obstacle === undefined) {
        setUpload(input, answer);
      } else {
        complain(obstacle);
      }
    },
    fail: (reason) => complain(`${file.name} was not read. ${reason}`),
  });
}
