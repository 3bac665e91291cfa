// The ways out: the clipboard, the document in its own format, text for fine-tuning, the word list and the work.

import { writePassages } from "./api.js";
import { byId, element } from "./dom.js";
import { say } from "./language.js";
import { attempt, notify, showProgress } from "./notices.js";
import { hasArabic } from "./spelling.js";
import { WORK_EXTENSION, packWork } from "./workfile.js";

const REVOKE_MILLISECONDS = 60_000;
const asLines = (lines) => lines.map((line) => `${line}\n`).join("");

/** Save content under the document's name, with `ending` in place of its extension. */
function save({ source }, ending, content) {
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  const [, stem, extension] = /^(.*?)(\.[^.]*)?$/s.exec(source.file.name);
  element("a", { href: url, download: stem + (ending ?? `-diacritized${extension ?? ""}`) }).click();
  setTimeout(() => URL.revokeObjectURL(url), REVOKE_MILLISECONDS);
}

const passagesOf = ({ reader }, style = reader.style) => reader.passages(style, showProgress);

async function fileOf(editor) {
  const { content, file } = editor.work.source;
  return writePassages(content, file, await passagesOf(editor));
}

export const downloadFile = (editor) => attempt(async () => save(editor.work, null, await fileOf(editor)));
export const saveWork = ({ work }) => attempt(async () => save(work, WORK_EXTENSION, await packWork(work)));
export const saveWordList = ({ work }) => save(work, "-words.txt", asLines([...work.corrections.entries.values()]));

export function saveForTraining(editor) {
  return attempt(async () => save(editor.work, "-training.txt", asLines((await passagesOf(editor, "full")).filter(hasArabic))));
}

export function copyText(editor) {
  const { format, file, isPasted } = editor.work.source;
  // Pasted and plain text keep their blank lines and indents. Of any other file, the prose is copied.
  const isWhole = isPasted || (format === "text" && file.encoding === "utf-8");
  return attempt(async () => {
    const text = isWhole ? await (await fileOf(editor)).text() : asLines(await passagesOf(editor));
    try {
      await navigator.clipboard.writeText(text);
      notify(say("copied"));
    } catch {
      // A page on another computer has no clipboard, and some browsers refuse it after a wait.
      byId("to-copy").value = text;
      byId("copy-by-hand").showModal();
      byId("to-copy").select();
    }
  });
}
