// Which words are picked out, and the way from one word to another. A place is { part, index } of a word.

/** A word that is this sure is not picked out, even to make up the share. */
const SURE = 0.9995;

export const wordsOf = (part) => part.result?.words ?? [];

export class Doubts {
  #work;
  #threshold = -1;

  constructor(work) {
    this.#work = work;
  }

  /**
   * Pick out this share of the words, the least sure first. Settled words count as they did before, and the
   * threshold then stays, so that checking a word shortens the list and does not bring in another.
   */
  setShare(share) {
    const work = this.#work;
    const sureness = (part) => wordsOf(part).map((word) => work.offeredFor(part, word)[0].confidence);
    const sorted = Float64Array.from(work.parts.flatMap(sureness)).sort();
    this.#threshold = Math.min(sorted[Math.ceil(share * sorted.length - 1e-9) - 1] ?? -1, SURE);
  }

  has(part, word) {
    return word.readings[0].confidence <= this.#threshold && !this.#work.choiceOf(part, word);
  }

  count() {
    let count = 0;
    for (const part of this.#work.parts) for (const word of wordsOf(part)) count += this.has(part, word);
    return count;
  }

  /** The nearest doubtful word after a place, or with a step of -1 before it. The search goes round the end. */
  nearest(place, step) {
    const isDoubtful = (part, word) => this.has(part, word);
    const { parts } = this.#work;
    return search(parts, place, step, isDoubtful) ?? search(parts, null, step, isDoubtful);
  }
}

/** The first word beyond `place`, or from the document's edge if that is null, that `accepts` takes. */
export function search(parts, place, step, accepts = () => true) {
  for (let number = place?.part.number ?? (step > 0 ? 0 : parts.length - 1); parts[number]; number += step) {
    const [part, words] = [parts[number], wordsOf(parts[number])];
    const first = part === place?.part ? place.index + step : step > 0 ? 0 : words.length - 1;
    for (let index = first; words[index]; index += step) if (accepts(part, words[index])) return { part, index };
  }
  return null;
}
