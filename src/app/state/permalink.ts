// Permalinks: `#v1/`, then base64url(raw deflate(UTF-8 JSON)). Every link ever made must open.

import { deflateSync, Inflate, strToU8 } from "fflate";
import { Base64 } from "js-base64";
import * as v from "valibot";
import { WorkspaceSchema } from "../../driver/workspace.ts";
import { failsChecksum, withChecksum } from "./link-checksum.ts";
import { ViewSchema } from "./view.ts";

const PREFIX = "#v1/";
const DAMAGED = "This link is damaged: it may have been cut short or altered when it was copied.";
const MAX_MEGABYTES = 4;
/** Of one list or table. The page draws something for each header, setting or trial. */
const MAX_ENTRIES = 2000;
/** Deflate expands about a thousandfold at most, so one step cannot overshoot the limit by much. */
const INFLATE_STEP = 1024;

const LinkSchema = v.object({ ...WorkspaceSchema.entries, view: ViewSchema });

type Linked = v.InferOutput<typeof LinkSchema>;

/** Its message is for the user. */
export class LinkError extends Error {}

export function isPermalink(hash: string): boolean {
  return /^#v\d+\//.test(hash);
}

/** With a stack of its own, as a link's JSON may nest to any depth. */
function hasTooManyEntries(json: unknown): boolean {
  const waiting = [json];
  while (waiting.length > 0) {
    const value = waiting.pop();
    const entries = value instanceof Object ? Object.values(value) : [];
    if (entries.length > MAX_ENTRIES) {
      return true;
    }
    waiting.push(...entries);
  }
  return false;
}

export function encodePermalink(linked: Linked): string {
  if (hasTooManyEntries(linked)) {
    throw new LinkError(
      `This work has a list of more than the ${MAX_ENTRIES} entries that a link may hold.`,
    );
  }
  const json = strToU8(withChecksum(JSON.stringify(linked)));
  if (json.length > MAX_MEGABYTES * 2 ** 20) {
    throw new LinkError(`This work is larger than the ${MAX_MEGABYTES} MB that a link may hold.`);
  }
  return PREFIX + Base64.fromUint8Array(deflateSync(json, { level: 9 }), true);
}

function inflateText(bytes: Uint8Array): string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  let size = 0;
  const inflater = new Inflate((chunk, isLast) => {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20) {
      throw new LinkError(`This link holds more than the limit of ${MAX_MEGABYTES} MB.`);
    }
    text += decoder.decode(chunk, { stream: !isLast });
  });
  for (let start = 0; start < bytes.length; start += INFLATE_STEP) {
    const end = start + INFLATE_STEP;
    inflater.push(bytes.subarray(start, end), end >= bytes.length);
  }
  return text;
}

function unpack(payload: string): unknown {
  try {
    const text = inflateText(Base64.toUint8Array(decodeURIComponent(payload)));
    if (failsChecksum(text)) {
      throw new LinkError(DAMAGED);
    }
    return JSON.parse(text);
  } catch (error) {
    throw error instanceof LinkError ? error : new LinkError(DAMAGED);
  }
}

/** Throws a LinkError for whatever is not a whole, valid link. */
export function decodePermalink(hash: string): Linked {
  if (!hash.startsWith(PREFIX)) {
    throw new LinkError("This link was made by a later version of Offload Explorer.");
  }
  const json = unpack(hash.slice(PREFIX.length));
  if (hasTooManyEntries(json)) {
    throw new LinkError(`This link holds a list of more than the limit of ${MAX_ENTRIES} entries.`);
  }
  const parsed = v.safeParse(LinkSchema, json, { abortEarly: true });
  if (!parsed.success) {
    const field = v.getDotPath(parsed.issues[0]) ?? "content";
    throw new LinkError(`This link is damaged: its "${field}" is missing or not valid.`);
  }
  return parsed.output;
}
