// Keeps a document's parts read by the server. What the user is looking at goes in small requests of its own, so
// it never waits for the batches that read the rest.

import { Offline, analyzePassages } from "./api.js";

const STYLES = { full: {}, partial: { partial: true }, pausal: { pausal: true }, noEndings: { case_endings: false } };
/** In characters. The first is small enough for the server's quickest lane. */
const [URGENT_BATCH, BATCH] = [2000, 15000];
const RETRY_MILLISECONDS = 1500;

/** The first of `parts` that fit in `size` characters, and at least one. */
function firstBatch(parts, size) {
  let total = 0;
  const end = parts.findIndex((part, index) => (total += part.text.length + 1) > size && index > 0);
  return end < 0 ? parts : parts.slice(0, end);
}

/**
 * Sends "read" with the parts that have new results, "connection" with whether the server answers, and "failure"
 * with an error that trying again would not mend.
 */
export class Reader extends EventTarget {
  #work;
  #urgentParts;
  /** For each lane that is waiting for an answer, the version of each part that it asked about. */
  #asked = new Map();
  #model = null;
  #closed = false;

  /** `urgentParts` returns the parts to read first, in order. */
  constructor(work, style, urgentParts) {
    super();
    this.#work = work;
    this.#urgentParts = urgentParts;
    this.style = style;
  }

  close() {
    this.#closed = true;
  }

  setStyle(style) {
    this.style = style;
    this.#work.outdate(this.#work.parts);
  }

  /** Start on whatever is out of date. */
  wake() {
    if (this.#closed) return;
    const isAsked = (part, lane) => this.#asked.get(lane)?.get(part) === part.version;
    if (!this.#asked.has("urgent")) {
      this.#read("urgent", firstBatch(this.#urgentParts().filter((part) => part.stale), URGENT_BATCH));
    }
    if (!this.#asked.has("rest")) {
      const urgent = new Set(this.#urgentParts());
      const rest = this.#work.parts.filter((part) => part.stale && !urgent.has(part) && !isAsked(part, "urgent"));
      this.#read("rest", firstBatch(rest, BATCH));
    }
  }

  /** Every passage in a style, with the corrections as they now stand. `onProgress` gets the share that is done. */
  async passages(style, onProgress) {
    const { parts, source } = this.#work;
    const marked = parts.map((part) => (style === this.style && !part.stale ? part.result.marked : null));
    let waiting = parts.filter((part) => marked[part.number] === null);
    while (waiting.length) {
      onProgress(1 - waiting.length / parts.length);
      const batch = firstBatch(waiting, BATCH);
      const answer = await this.#request(batch, style);
      batch.forEach((part, index) => (marked[part.number] = answer.passages[index].marked));
      waiting = waiting.slice(batch.length);
    }
    const passages = source.passages.map(() => "");
    for (const part of parts) passages[part.passage] += marked[part.number];
    return passages;
  }

  #request(parts, style) {
    const work = this.#work;
    return analyzePassages(
      parts.map(({ text, before, after, number }) => ({ text, before, after, settled: work.corrections.settledIn(number) })),
      { ...STYLES[style], overwrite: work.source.overwrite, words: work.entriesFor(parts) },
    );
  }

  async #read(lane, parts) {
    if (!parts.length) return;
    const versions = new Map(parts.map((part) => [part, part.version]));
    this.#asked.set(lane, versions);
    try {
      this.#accept(versions, await this.#request(parts, this.style));
    } catch (error) {
      if (!(error instanceof Offline)) {
        this.#asked.delete(lane);
        return this.#send("failure", error);
      }
      this.#send("connection", false);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
    this.#asked.delete(lane);
    this.wake();
  }

  #accept(versions, { model, passages }) {
    const isOtherModel = this.#model !== null && this.#model !== model;
    this.#model = model;
    if (isOtherModel) this.#work.outdate(this.#work.parts);
    const read = [];
    [...versions].forEach(([part, version], index) => {
      if (part.version !== version || !part.stale) return;
      const [old, result] = [part.result?.words ?? [], passages[index]];
      const changed = old.filter((word, place) => word.readings[0].marked !== result.words[place]?.readings[0].marked);
      Object.assign(part, { result, stale: false, changed: new Set(changed.map((word) => word.start)) });
      read.push(part);
    });
    this.#send("connection", true);
    this.#send("read", read);
  }

  #send(name, detail) {
    if (!this.#closed) this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
