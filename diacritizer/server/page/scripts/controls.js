// Connects the editor's buttons and keys to its commands.

import { arabic, byId, element } from "./dom.js";
import { copyText, downloadFile, saveForTraining, saveWordList, saveWork } from "./exporting.js";
import { say } from "./language.js";
import { DIACRITICS, isShadda } from "./spelling.js";

const BUTTONS = {
  next: (editor) => editor.toDoubt(1),
  previous: (editor) => editor.toDoubt(-1),
  accept: (editor) => editor.accept(),
  spell: (editor) => editor.toggleSpelling(),
  everywhere: (editor) => editor.everywhere(),
  release: (editor) => editor.release(),
  undo: (editor) => editor.undo(),
  redo: (editor) => editor.redo(),
  copy: copyText,
  download: downloadFile,
  "show-more": showMore,
  "save-training": saveForTraining,
  "save-words": saveWordList,
  "save-work": saveWork,
};
const KEYS = {
  n: BUTTONS.next,
  p: BUTTONS.previous,
  e: BUTTONS.spell,
  a: BUTTONS.everywhere,
  Enter: BUTTONS.accept,
  Delete: BUTTONS.release,
  Backspace: BUTTONS.release,
  Escape: (editor) => editor.isSpelling && editor.toggleSpelling(),
  // The text runs right to left in either language.
  ArrowLeft: (editor) => editor.toNeighbour(1),
  ArrowRight: (editor) => editor.toNeighbour(-1),
  ArrowDown: (editor) => editor.toParagraph(1),
  ArrowUp: (editor) => editor.toParagraph(-1),
};
const CONTROL_KEYS = { z: BUTTONS.undo, y: BUTTONS.redo, s: BUTTONS.download };

/** A Latin letter is taken as typed. Under any other layout, the key's position decides. */
function nameOf({ key, code }) {
  if (/^[a-z\d]$/i.test(key)) return key.toLowerCase();
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

function commandFor(event, editor) {
  const name = nameOf(event);
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return name === "z" && event.shiftKey ? BUTTONS.redo : CONTROL_KEYS[name];
  const controlsThatNeedIt = name === "Enter" ? "button, a, select" : name.startsWith("Arrow") && "input, select";
  if (controlsThatNeedIt && event.target.matches(controlsThatNeedIt)) return null;
  const typed = DIACRITICS.find(({ mark }) => mark === event.key);
  if (!editor.isSpelling) return typed ? null : /^\d$/.test(name) ? () => editor.choose(name - 1) : KEYS[name];
  const diacritic = typed ?? DIACRITICS.find(({ key }) => String(key) === name);
  if (!diacritic) return KEYS[name];
  return () => {
    editor.setMark(diacritic.mark);
    if (!isShadda(diacritic.mark)) editor.toNeighbour(1);
  };
}

function showMore(editor) {
  const entries = [...editor.work.corrections.entries.values()];
  const remove = (entry) => {
    editor.work.removeEntry(entry);
    showMore(editor);
  };
  const item = (entry) =>
    element("li", {}, element("button", { "aria-label": say("removeNamed", entry), onclick: () => remove(entry) }, arabic(entry), "×"));
  byId("entries").replaceChildren(...entries.map(item));
  byId("save-words").disabled = !entries.length;
  byId("more").close();
  byId("more").showModal();
}

/** `currentEditor` returns the open editor, or null on the first screen. */
export function connectControls(currentEditor) {
  for (const [id, command] of Object.entries(BUTTONS)) {
    byId(id).onclick = () => {
      byId("more").close();
      command(currentEditor());
    };
  }
  byId("style").onchange = ({ target }) => currentEditor().setStyle(target.value);
  byId("share").oninput = ({ target }) => currentEditor().setShare(Number(target.value));
  // After a click, Enter should settle the word and not press the same button again.
  byId("editor").addEventListener("click", ({ detail, target }) => {
    if (detail && !target.closest("select")) byId("text").focus({ preventScroll: true });
  });
  document.addEventListener("keydown", (event) => {
    const editor = currentEditor();
    const command = editor && !document.querySelector("dialog[open]") && commandFor(event, editor);
    if (!command) return;
    event.preventDefault();
    byId("text").focus({ preventScroll: true });
    command(editor);
  });
}
