// A document with its corrections as one JSON file, which carries the work to another browser or address.

import { toBase64 } from "./api.js";
import { Corrections } from "./corrections.js";
import { say } from "./language.js";
import { Refusal } from "./notices.js";

export const WORK_EXTENSION = ".proofreading";
const VERSION = 1;

export async function packWork({ source, corrections }) {
  return JSON.stringify({ version: VERSION, source: { ...source, content: await toBase64(source.content) }, log: corrections.log });
}

/** The source and the log that `packWork` wrote. */
export function unpackWork(text) {
  try {
    const { version, source, log } = JSON.parse(text);
    const parts = source.passages.flat();
    const isText = (value) => typeof value === "string";
    const isChoice = ({ reading, offered }) => isText(reading) && offered.length && offered.every(({ marked }) => isText(marked));
    const isChange = ({ stem, entry, part, choice }) => (stem ? isText(entry ?? stem) : parts[part] && (!choice || isChoice(choice)));
    const isWhole =
      source.passages.every(Array.isArray) &&
      [source.title, source.file.name, parts[0]].concat(parts).every(isText) &&
      new Corrections(log).log.every(({ changes = [] }) => changes.every(isChange));
    if (version === VERSION && isWhole) {
      return { source: { ...source, content: Uint8Array.from(atob(source.content), (byte) => byte.charCodeAt(0)).buffer }, log };
    }
  } catch {
    // Refused below, like any other damage.
  }
  throw new Refusal(say("badWork"));
}
