// Reads a user's file, away from the page's thread.

import { FileError } from "../src/driver/data/npy.ts";
import { readUpload, type Upload } from "../src/driver/data/upload.ts";
import type { Reply } from "../src/driver/inspect/questions.ts";
import type { Pixels } from "../src/halide/data/image-io.ts";
import { defined } from "../src/ir/assert.ts";

async function readJpeg(file: File): Promise<Pixels> {
  const bitmap = await createImageBitmap(file);
  const { width, height } = bitmap;
  const context = defined(new OffscreenCanvas(width, height).getContext("2d") ?? undefined);
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}

export async function readFile(file: File): Promise<Reply<Upload>> {
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    return { answer: await readUpload(file.name, bytes, () => readJpeg(file)) };
  } catch (error) {
    // A folder, or a file that has gone since it was picked.
    if (error instanceof DOMException) {
      return { obstacle: `${file.name} cannot be opened. ${error.message}` };
    }
    if (error instanceof FileError) {
      return { obstacle: `${error.message}.` };
    }
    throw error;
  }
}
