// One open document: its parts, the user's corrections, and their saving.
//
// `source` is { id, title, file, content, format, overwrite, isPasted, passages }, and never changes. A part is a
// passage, or a piece of a long one. Its `result` is the server's last answer, which `stale` says is out of date.

import { Corrections } from "./corrections.js";
import { coreOf, strip } from "./spelling.js";
import * as store from "./store.js";

const CONTEXT_WORDS = 12;

function partsOf(passages) {
  const wordsOf = (text = "") => text.match(/\S+\s*/g) ?? [];
  return passages
    .flatMap((texts, passage) =>
      texts.map((text, index) => ({
        text,
        passage,
        before: wordsOf(texts[index - 1]).slice(-CONTEXT_WORDS).join(""),
        after: wordsOf(texts[index + 1]).slice(0, CONTEXT_WORDS).join(""),
      })),
    )
    .map((part, number) => ({ ...part, number, result: null, stale: true, version: 0, changed: new Set() }));
}

/** Sends "change" with the parts that must be read again as its detail, and "unsaved" if the browser cannot save. */
export class Work extends EventTarget {
  #writing = 0;
  #failedToSave = false;

  constructor(source, log) {
    super();
    this.source = source;
    this.parts = partsOf(source.passages);
    this.corrections = new Corrections(log);
  }

  get isSaved() {
    return !this.#writing && !this.#failedToSave;
  }

  choiceOf(part, word) {
    return this.corrections.choiceAt(part.number, word.start);
  }

  readingOf(part, word) {
    return this.choiceOf(part, word)?.reading ?? word.readings[0].marked;
  }

  /** The model's readings of a word. They stay as they were when it was settled, and so do their number keys. */
  offeredFor(part, word) {
    return this.choiceOf(part, word)?.offered ?? word.readings;
  }

  /** The entries of the word list that may match in these parts. The server takes time over each. */
  entriesFor(parts) {
    const entries = [...this.corrections.entries.values()];
    return entries.filter((entry) => parts.some((part) => mayHold(part, entry)));
  }

  /** Settle a word, or with null give it back to the model. With `entry`, also add that to the word list. */
  settle(part, word, reading, entry = null) {
    const changes = [];
    if (reading !== (this.choiceOf(part, word)?.reading ?? null)) {
      const choice = reading && { reading, offered: this.offeredFor(part, word) };
      changes.push({ part: part.number, start: word.start, choice });
    }
    if (entry && entry !== this.corrections.entries.get(strip(entry))) changes.push({ stem: strip(entry), entry });
    if (changes.length) this.#record({ changes });
  }

  removeEntry(entry) {
    this.#record({ changes: [{ stem: strip(entry), entry: null }] });
  }

  /** Both return the changes that they made. */
  undo() {
    return this.corrections.canUndo ? this.#record({ undo: true }) : [];
  }

  redo() {
    return this.corrections.canRedo ? this.#record({ redo: true }) : [];
  }

  /** Save a document that is new to this browser. */
  saveAll() {
    return this.#save(store.addDocument(this.source, this.corrections.log));
  }

  /** Take in what another tab has done. */
  async catchUp() {
    const [old, length] = [this.corrections, this.corrections.log.length];
    const log = await store.loadEvents(this.source.id);
    if (this.#failedToSave) return; // the stored log lacks something of ours
    if (old !== this.corrections || old.log.length !== length) return this.catchUp();
    const now = (this.corrections = new Corrections(log));
    const stems = [...old.entries.keys(), ...now.entries.keys()].filter((stem) => old.entries.get(stem) !== now.entries.get(stem));
    const differs = ({ number }) => JSON.stringify(old.settledIn(number)) !== JSON.stringify(now.settledIn(number));
    this.outdate(this.parts.filter((part) => differs(part) || stems.some((stem) => mayHold(part, stem))));
  }

  outdate(parts) {
    for (const part of parts) Object.assign(part, { stale: true, version: part.version + 1 });
    this.dispatchEvent(new CustomEvent("change", { detail: parts }));
  }

  #record(event) {
    const changes = this.corrections.record(event);
    this.#save(store.addEvent(this.source, event));
    const touched = ({ stem, part }) => (stem ? this.parts.filter((one) => mayHold(one, stem)) : [this.parts[part]]);
    this.outdate([...new Set(changes.flatMap(touched))]);
    return changes;
  }

  async #save(writing) {
    this.#writing++;
    try {
      await writing;
    } catch {
      this.#failedToSave = true;
      this.dispatchEvent(new Event("unsaved"));
    } finally {
      this.#writing--;
    }
  }
}

/** The server's readings give a part's letters without ligatures or tatweel, so until then anything may match. */
function mayHold(part, entry) {
  if (!part.result) return true;
  part.letters ??= strip(part.result.words.map((word) => word.readings[0].marked).join(" "));
  return part.letters.includes(coreOf(entry));
}
