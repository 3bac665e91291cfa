// Draws the selected word's readings, or its letters and the diacritics to put on them.

import { arabic, byId, element } from "./dom.js";
import { percent, say } from "./language.js";
import { DIACRITICS, lettersOf } from "./spelling.js";

const TATWEEL = "\u0640";
const keyCap = (key) => element("kbd", { "aria-hidden": true }, String(key));

function likelihood(confidence) {
  if (confidence === undefined) return say("own");
  return confidence < 0.01 ? "<1%" : percent(confidence);
}

/** Put buttons in a group, and keep the focus at its position if it was there. */
function fill(id, buttons) {
  const focused = [...byId(id).children].indexOf(document.activeElement);
  byId(id).replaceChildren(...buttons);
  buttons[focused]?.focus();
}

/**
 * `word` is { reading, readings, letter, state }, or null if none is selected. `letter` is the number of the letter
 * that is being set, or null. `actions` has choose(number), pickLetter(number) and setMark(mark).
 */
export function drawPanel(word, actions) {
  byId("word").hidden = !word;
  byId("no-word").hidden = Boolean(word);
  if (!word) return;
  const isSpelling = word.letter !== null;
  byId("readings").hidden = isSpelling;
  byId("speller").hidden = !isSpelling;
  byId("spell").setAttribute("aria-expanded", isSpelling);
  byId("release").disabled = word.state !== "settled";
  const spoken = isSpelling ? drawLetters(word, actions) : drawReadings(word, actions);
  if (byId("spoken").textContent !== spoken) byId("spoken").textContent = spoken;
}

/** Both return what a screen reader should say. */
function drawReadings({ reading, readings, state }, { choose }) {
  const button = ({ marked, confidence }, index) =>
    element(
      "button",
      { "aria-pressed": marked === reading, "aria-keyshortcuts": index + 1, onclick: () => choose(index) },
      keyCap(index + 1),
      arabic(marked),
      element("span", { class: "hint", dir: "auto" }, likelihood(confidence)),
    );
  fill("readings", readings.map(button));
  const choices = readings.map(({ marked }, index) => `${index + 1}: ${marked}`);
  return [reading, state && say(state), ...choices].filter(Boolean).join(". ");
}

function drawLetters({ reading, letter }, { pickLetter, setMark }) {
  const letters = lettersOf(reading);
  const isOn = ({ mark }) => (mark ? letters[letter].includes(mark) : letters[letter].length === 1);
  const letterButton = (text, index) =>
    element("button", { "aria-pressed": index === letter, onclick: () => pickLetter(index) }, text);
  const markButton = ({ key, name, mark }) =>
    element(
      "button",
      { "aria-label": say(name), "aria-pressed": isOn({ mark }), "aria-keyshortcuts": key, onclick: () => setMark(mark) },
      keyCap(key),
      arabic(TATWEEL + mark + TATWEEL),
      element("span", { class: "hint" }, say(name)),
    );
  fill("letters", letters.map(letterButton));
  fill("diacritics", DIACRITICS.map(markButton));
  return [letters[letter][0], ...DIACRITICS.filter(isOn).map(({ name }) => say(name))].join(" ");
}
