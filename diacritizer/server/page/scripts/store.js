// The work, in the browser's IndexedDB. A document is written once. What the user does to it is a log that only
// grows, so two tabs never overwrite each other, and saving a correction costs the same in any document.

const STORES = ["summaries", "documents", "events"];
const otherTabs = new BroadcastChannel("work");
let database;

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function open() {
  const request = indexedDB.open("diacritizer", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("summaries", { keyPath: "id" });
    request.result.createObjectStore("documents", { keyPath: "id" });
    request.result.createObjectStore("events", { autoIncrement: true }).createIndex("document", "document");
  };
  return resultOf(request);
}

/** Resolves with the result of the request that `use` returns, once the whole transaction has been committed. */
async function transact(mode, use) {
  const transaction = (await (database ??= open())).transaction(STORES, mode);
  const request = use(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

async function change(id, use) {
  await transact("readwrite", use);
  otherTabs.postMessage(id);
}

/** Call `listener` with a document's id whenever another tab changes it. */
export const onChangeElsewhere = (listener) => otherTabs.addEventListener("message", ({ data }) => listener(data));

export const listDocuments = () => transact("readonly", ({ summaries }) => summaries.getAll());
export const loadDocument = (id) => transact("readonly", ({ documents }) => documents.get(id));
export const loadEvents = (id) => transact("readonly", ({ events }) => events.index("document").getAll(id));
export const hasDocument = (id) => transact("readonly", ({ summaries }) => summaries.count(id));

export function addEvent(source, event) {
  return change(source.id, ({ summaries, events }) => {
    summaries.put(summaryOf(source));
    events.add({ ...event, document: source.id });
  });
}

export function addDocument(source, log) {
  navigator.storage?.persist?.(); // asks the browser not to clear the work when the disk runs low
  return change(source.id, ({ summaries, documents, events }) => {
    summaries.put(summaryOf(source));
    documents.put(source);
    for (const event of log) events.add({ ...event, document: source.id });
  });
}

export function removeDocument(id) {
  return change(id, ({ summaries, documents, events }) => {
    summaries.delete(id);
    documents.delete(id);
    resultOf(events.index("document").getAllKeys(id)).then((keys) => keys.forEach((key) => events.delete(key)));
  });
}

const summaryOf = ({ id, title }) => ({ id, title, changed: Date.now() });
