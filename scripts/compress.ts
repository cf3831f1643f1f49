// Writes each of the site's assets in gzip and Brotli too, for `offload serve` and for hosts that
// look for such files.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import type { Plugin } from "vite";

/** The other fonts are compressed already. */
const COMPRESSIBLE = /\.(js|css|wasm|ttf)$/;
/** The next level takes seven times as long, to save another 7%. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };

async function writeCompressed(path: string, contents: string | Uint8Array): Promise<void> {
  await writeFile(`${path}.gz`, await promisify(gzip)(contents));
  await writeFile(`${path}.br`, await promisify(brotliCompress)(contents, BROTLI));
}

export const compress: Plugin = {
  name: "compress",
  async writeBundle({ dir = "." }, bundle) {
    const files = Object.values(bundle).filter(({ fileName }) => COMPRESSIBLE.test(fileName));
    await Promise.all(
      files.map((file) =>
        writeCompressed(join(dir, file.fileName), file.type === "chunk" ? file.code : file.source),
      ),
    );
  },
};
