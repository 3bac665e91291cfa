// The first screen: turns pasted text or a file into work, and lists the work that is saved.

import { about, readPassages } from "./api.js";
import { byId, element } from "./dom.js";
import { language, say } from "./language.js";
import { Refusal, attempt } from "./notices.js";
import { preferences, thisTab } from "./preferences.js";
import { hasArabic } from "./spelling.js";
import { listDocuments, removeDocument } from "./store.js";
import { WORK_EXTENSION, unpackWork } from "./workfile.js";

const TITLE_WORDS = 6;

function readingOptions() {
  return {
    encoding: byId("encoding").value,
    format: byId("format").value || null,
    wrapped: JSON.parse(byId("wrapped").value || null),
    fields: byId("fields").value.split(/[,،]/).map((field) => field.trim()).filter(Boolean),
  };
}

async function read(blob, file, description) {
  const limit = (await about()).largest_file;
  if (blob.size > limit) throw new Refusal(say("tooLarge", limit / 1e6));
  const content = await blob.arrayBuffer();
  const { format, passages } = await readPassages(content, file);
  if (!passages.flat().some(hasArabic)) throw new Refusal(say("noArabic"));
  return { source: { ...description, file, content, format, passages, overwrite: byId("overwrite").checked }, log: [] };
}

async function readPasted() {
  const text = byId("pasted").value;
  const title = text.trim().split("\n", 1)[0].split(/\s+/, TITLE_WORDS).join(" ");
  const file = { ...readingOptions(), name: "text.txt", encoding: "utf-8" };
  return { ...(await read(new Blob([text]), file, { title, isPasted: true })), onSaved: clearDraft };
}

async function readFile(file) {
  if (file.name.endsWith(WORK_EXTENSION)) return unpackWork(await file.text());
  return read(file, { ...readingOptions(), name: file.name }, { title: file.name });
}

/** `begin` is given { source, log, onSaved } for each document that is opened. */
export function connectStart(begin) {
  let isBusy = false;
  async function open(readDocument) {
    if (isBusy) return;
    isBusy = true;
    await attempt(async () => begin(await readDocument()));
    isBusy = false;
  }
  async function openFile(file) {
    await open(() => readFile(file));
    // An encoding or a format is what a refused file most often needs.
    const failed = !byId("start").hidden;
    Object.assign(byId("retry"), { hidden: !failed, onclick: () => openFile(file) });
    byId("options").open ||= failed;
  }

  const pasted = byId("pasted");
  pasted.value = thisTab.get("draft") ?? "";
  pasted.oninput = () => thisTab.set("draft", pasted.value);
  pasted.onkeydown = ({ key, ctrlKey, metaKey }) => void (key === "Enter" && (ctrlKey || metaKey) && open(readPasted));
  byId("begin").onclick = () => open(readPasted);
  byId("choose-file").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    if (target.files.length) await openFile(target.files[0]);
    target.value = "";
  };
  document.ondragover = (event) => void (event.dataTransfer.types.includes("Files") && event.preventDefault());
  document.ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  };
  about().then(
    ({ formats }) => byId("format").append(...formats.map((name) => element("option", {}, name))),
    () => {}, // opening a document says so if the server has stopped
  );
}

function clearDraft() {
  byId("pasted").value = "";
  thisTab.set("draft", null);
}

export async function listSavedWork() {
  const summaries = await listDocuments().catch(() => []);
  summaries.sort((one, other) => other.changed - one.changed);
  byId("saved").hidden = !summaries.length;
  byId("saved-list").replaceChildren(...summaries.map(savedItem));
}

function savedItem({ id, title, changed }) {
  const remove = async () => {
    await removeDocument(id);
    preferences.set(id, null);
    await listSavedWork();
  };
  const onclick = () => void (confirm(say("confirmRemove", title)) && attempt(remove));
  return element(
    "li",
    {},
    element("a", { href: `#${id}` }, element("bdi", {}, title)),
    element("span", { class: "hint" }, new Date(changed).toLocaleString(language, { dateStyle: "short", timeStyle: "short" })),
    element("button", { class: "quiet", "aria-label": say("removeNamed", title), onclick }, say("remove")),
  );
}
