// Elements are built here from text nodes alone, so that a user's text can never become markup.

export const byId = (id) => document.getElementById(id);

/** A new element. `attributes` may hold handlers such as `onclick`, and a string among `children` stays text. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const arabic = (text) => element("bdi", { lang: "ar", dir: "rtl" }, text);
