// Reads a link from standard input, in a process that a test can cap, and prints why it is refused.

import { text } from "node:stream/consumers";
import { decodePermalink } from "../permalink.ts";

try {
  decodePermalink(await text(process.stdin));
} catch (error) {
  console.log(error.message);
}
