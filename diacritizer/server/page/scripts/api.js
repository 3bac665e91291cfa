// The server's requests. docs/http-api.md describes them.

/** The server did not answer. */
export class Offline extends Error {}

async function call(path, request, read = "json") {
  let response, result;
  try {
    response = await fetch(`api/${path}`, request);
    result = await response[response.ok ? read : "json"]();
  } catch {
    throw new Offline();
  }
  if (!response.ok) throw new Error(result.error);
  return result;
}

function post(path, value, read) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(value) }, read);
}

export function toBase64(bytes) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([bytes]));
  });
}

export const about = () => call("about");
export const analyzePassages = (passages, options) => post("passages/analyze", { passages, ...options });
export const stemOf = async (reading) => (await post("stem", { reading })).entry;

/** `file` holds the name and the options for reading. */
export function readPassages(content, file) {
  const pairs = Object.entries(file).flatMap(([name, values]) => [values ?? []].flat().map((value) => [name, value]));
  return call(`passages/read?${new URLSearchParams(pairs)}`, { method: "POST", body: content });
}

export async function writePassages(content, file, passages) {
  return post("passages/write", { ...file, content: await toBase64(content), passages }, "blob");
}
