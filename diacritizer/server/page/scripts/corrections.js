// What the user has decided, worked out from a log of events: { changes }, { undo: true } or { redo: true }.
// A change is { part, start, choice } for a word or { stem, entry } for the word list. Null takes either away.
// A choice is { reading, offered }, where `offered` are the model's readings at the time.

export class Corrections {
  /** By a part's number, its choices by where each word starts. */
  #choices = new Map();
  #done = [];
  #undone = [];
  /** The word list, by each entry's undiacritized letters. */
  entries = new Map();
  log = [];

  constructor(log = []) {
    for (const event of log) this.record(event);
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  choiceAt(part, start) {
    return this.#choices.get(part)?.get(start);
  }

  /** A part's chosen readings, as the server takes them. */
  settledIn(part) {
    return Object.fromEntries([...(this.#choices.get(part) ?? [])].map(([start, choice]) => [start, choice.reading]));
  }

  /** Add an event to the log, and return the changes that it made. */
  record(event) {
    this.log.push(event);
    if (event.changes) this.#undone = [];
    const changes = event.changes ?? (event.undo ? this.#done : this.#undone).pop();
    if (!changes) return [];
    (event.undo ? this.#undone : this.#done).push(changes.map((change) => this.#apply(change)));
    return changes;
  }

  /** Returns the change that reverses this one. */
  #apply(change) {
    if (!change.stem && !this.#choices.has(change.part)) this.#choices.set(change.part, new Map());
    const [map, key, field] = change.stem
      ? [this.entries, change.stem, "entry"]
      : [this.#choices.get(change.part), change.start, "choice"];
    const reverse = { ...change, [field]: map.get(key) ?? null };
    if (change[field]) map.set(key, change[field]);
    else map.delete(key);
    return reverse;
  }
}
