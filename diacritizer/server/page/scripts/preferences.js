// Small values that must be there at once, such as the language and each document's view.
// A browser that forbids storage only forgets them.

function keptIn(storageName) {
  return {
    get(name) {
      try {
        return JSON.parse(window[storageName].getItem(name));
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        if (value === null) window[storageName].removeItem(name);
        else window[storageName].setItem(name, JSON.stringify(value));
      } catch {
        // No correction is kept here.
      }
    },
  };
}

export const preferences = keptIn("localStorage");
export const thisTab = keptIn("sessionStorage");
