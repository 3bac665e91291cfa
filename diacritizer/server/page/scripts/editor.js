// The proofreading screen: the selection, and what each command does to it.

import { stemOf } from "./api.js";
import { byId } from "./dom.js";
import { Doubts, search, wordsOf } from "./doubts.js";
import { percent, say } from "./language.js";
import { attempt, notify, showProblem, showProgress } from "./notices.js";
import { drawPanel } from "./panel.js";
import { preferences } from "./preferences.js";
import { Reader } from "./reader.js";
import { Sheet } from "./sheet.js";
import { lettersOf, withMark } from "./spelling.js";

const FIRST_VIEW = { style: "full", share: 20, place: null };

export class Editor {
  #doubts;
  #sheet;
  /** The style, the percentage of words to check, and the selected place as two numbers. */
  #view;
  #place = null;
  /** The number of the letter that is being set by hand, or null. */
  #letter = null;
  #isFirstReading = true;

  constructor(work) {
    this.work = work;
    this.#view = { ...FIRST_VIEW, ...preferences.get(work.source.id) };
    this.#doubts = new Doubts(work);
    this.#sheet = new Sheet(work, this.#doubts, { onPick: (place) => this.#select(place), onScroll: () => this.reader.wake() });
    this.reader = new Reader(work, this.#view.style, () => [...new Set([this.#place?.part ?? [], this.#sheet.drawnParts].flat())]);
    work.addEventListener("change", ({ detail }) => {
      this.reader.wake();
      this.refresh(detail);
    });
    this.reader.addEventListener("read", ({ detail }) => this.#showRead(detail));
    this.reader.addEventListener("connection", ({ detail }) => (byId("offline").hidden = detail));
    this.reader.addEventListener("failure", ({ detail }) => showProblem(detail));
    byId("style").value = this.#view.style;
    byId("share").value = this.#view.share;
    const [number, index] = this.#view.place ?? [];
    if (work.parts[number]) this.#select({ part: work.parts[number], index });
    this.refresh();
    this.reader.wake();
  }

  close() {
    this.reader.close();
    this.#sheet.close();
    byId("offline").hidden = true;
    showProgress(1);
  }

  get isSpelling() {
    return this.#letter !== null;
  }

  setStyle(style) {
    this.#remember({ style });
    this.reader.setStyle(style);
  }

  setShare(share) {
    this.#remember({ share });
    this.#doubts.setShare(share / 100);
    this.refresh();
  }

  // A step is 1 for onward and -1 for back.

  toDoubt(step) {
    this.#select(this.#doubts.nearest(this.#place, step) ?? this.#place);
  }

  toNeighbour(step) {
    if (this.isSpelling) this.pickLetter(this.#letter + step);
    else this.#select(search(this.work.parts, this.#place, step));
  }

  toParagraph(step) {
    const place = search(this.work.parts, this.#place, step, (part) => part !== this.#place?.part);
    this.#select(place && { part: place.part, index: 0 });
  }

  accept() {
    if (this.#word) this.#settle(this.#reading);
    if (this.isSpelling) this.toggleSpelling();
    else this.toDoubt(1);
  }

  choose(index) {
    if (this.#word && this.#readings[index]) this.#settle(this.#readings[index].marked);
  }

  release() {
    if (this.#word) this.#settle(null);
  }

  toggleSpelling() {
    this.#letter = this.isSpelling || !this.#word ? null : 0;
    this.#select(this.#place, this.#letter);
  }

  pickLetter(index) {
    if (lettersOf(this.#reading)[index]) this.#select(this.#place, index);
  }

  setMark(mark) {
    const letters = lettersOf(this.#reading);
    letters[this.#letter] = withMark(letters[this.#letter], mark);
    this.#settle(letters.join(""));
  }

  everywhere() {
    if (!this.#word) return;
    const [part, word, reading] = [this.#place.part, this.#word, this.#reading];
    attempt(async () => {
      const entry = await stemOf(reading);
      // The user may have chosen again in the meantime.
      this.work.settle(part, word, this.work.choiceOf(part, word)?.reading ?? reading, entry);
      notify(entry ? say("applied", entry) : say("noStem"));
    });
  }

  undo() {
    this.#goToChange(this.work.undo());
  }

  redo() {
    this.#goToChange(this.work.redo());
  }

  /** Draw these parts again, or all that are on screen, and everything around the text. */
  refresh(parts) {
    const { corrections, parts: all } = this.work;
    this.#sheet.redraw(parts);
    this.#drawPanel();
    const stale = all.filter((part) => part.stale).length;
    const done = 1 - stale / all.length;
    const count = this.#doubts.count();
    // One part that is read again after a correction is not worth a bar.
    showProgress(!this.#isFirstReading && stale < 2 ? 1 : done);
    byId("editor").setAttribute("aria-busy", stale > 0);
    byId("remaining").textContent = this.#isFirstReading ? say("reading", percent(done)) : say(count ? "remaining" : "noneRemaining", count);
    byId("share-value").textContent = percent(this.#view.share / 100);
    byId("next").disabled = byId("previous").disabled = !count;
    byId("undo").disabled = !corrections.canUndo;
    byId("redo").disabled = !corrections.canRedo;
  }

  get #word() {
    return this.#place && wordsOf(this.#place.part)[this.#place.index];
  }

  get #reading() {
    return this.work.readingOf(this.#place.part, this.#word);
  }

  /** The model's readings, and then the user's own if it is none of them. */
  get #readings() {
    const offered = this.work.offeredFor(this.#place.part, this.#word);
    return offered.some(({ marked }) => marked === this.#reading) ? offered : [...offered, { marked: this.#reading }];
  }

  #settle(reading) {
    this.work.settle(this.#place.part, this.#word, reading);
  }

  #select(place, letter = null) {
    if (!place) return;
    [this.#place, this.#letter] = [place, letter];
    this.#remember({ place: [place.part.number, place.index] });
    this.#drawPanel(); // first, because on a phone the panel's height decides how much text is in view
    this.#sheet.select(place);
  }

  #goToChange(changes) {
    const change = changes.find(({ stem }) => !stem);
    const part = this.work.parts[change?.part];
    if (!part?.result) return;
    const index = wordsOf(part).findIndex((word) => word.start === change.start);
    this.#select({ part, index }, part === this.#place?.part && index === this.#place.index ? this.#letter : null);
  }

  #showRead(parts) {
    if (!this.#isFirstReading) return this.refresh(parts);
    this.#isFirstReading = this.work.parts.some((part) => !part.result);
    this.#doubts.setShare(this.#view.share / 100);
    this.refresh();
    if (!this.#place && this.work.parts[0].result && byId("text").scrollTop === 0) this.toDoubt(1);
    else if (parts.includes(this.#place?.part)) this.#sheet.select(this.#place);
  }

  #drawPanel() {
    const [word, part] = [this.#word, this.#place?.part];
    const state = word && (this.work.choiceOf(part, word) ? "settled" : this.#doubts.has(part, word) ? "doubtful" : null);
    drawPanel(word && { reading: this.#reading, readings: this.#readings, letter: this.#letter, state }, {
      choose: (index) => this.choose(index),
      pickLetter: (index) => this.pickLetter(index),
      setMark: (mark) => this.setMark(mark),
    });
  }

  #remember(changes) {
    preferences.set(this.work.source.id, Object.assign(this.#view, changes));
  }
}
