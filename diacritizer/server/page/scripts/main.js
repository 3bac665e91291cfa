// Starts the page, and shows the screen that the address names: `#id` for a document, and nothing for the first.

import { connectControls } from "./controls.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { say, switchLanguage, translatePage } from "./language.js";
import { Refusal, clearProblem, showProblem } from "./notices.js";
import { connectStart, listSavedWork } from "./start.js";
import * as store from "./store.js";
import { Work } from "./work.js";

let editor = null;
/** Work that the browser failed to store, by its id. It lasts as long as the page. */
const unsaved = new Map();

function show(work) {
  editor?.close();
  byId("start").hidden = Boolean(work);
  byId("editor").hidden = byId("show-keys").hidden = !work;
  byId("document-name").textContent = work?.source.title ?? "";
  editor = work && new Editor(work);
  byId(work ? "text" : "pasted").focus({ preventScroll: true });
  if (!work) listSavedWork();
}

function watched(work) {
  work.addEventListener("unsaved", () => {
    unsaved.set(work.source.id, work);
    showProblem(new Refusal(say("notSaved")));
  });
  return work;
}

async function showAddressed() {
  const id = location.hash.slice(1);
  clearProblem();
  if (unsaved.has(id)) return show(watched(new Work(unsaved.get(id).source, unsaved.get(id).corrections.log)));
  const [source, log] = id ? await Promise.all([store.loadDocument(id), store.loadEvents(id)]).catch(() => []) : [];
  if (id !== location.hash.slice(1)) return;
  show(source ? watched(new Work(source, log)) : null);
  if (id && !source) showProblem(new Refusal(say("notHere")));
}

async function begin({ source, log, onSaved }) {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  const work = watched(new Work({ ...source, id }, log));
  await work.saveAll();
  if (work.isSaved) onSaved?.();
  history.pushState(null, "", `#${id}`);
  show(work);
}

store.onChangeElsewhere(async (id) => {
  if (!editor) return listSavedWork();
  const { work } = editor;
  if (id !== work.source.id) return;
  if (await store.hasDocument(id)) work.catchUp();
  else showAddressed();
});
addEventListener("hashchange", showAddressed);
addEventListener("beforeunload", (event) => {
  if (unsaved.size || editor?.work.isSaved === false) event.preventDefault();
});
byId("language").onclick = () => {
  switchLanguage();
  if (editor) editor.refresh();
  else listSavedWork();
};
byId("dismiss").onclick = clearProblem;
byId("show-keys").onclick = () => byId("keys").showModal();

translatePage();
connectStart(begin);
connectControls(() => editor);
showAddressed();
