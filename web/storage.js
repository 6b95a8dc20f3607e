// What the page keeps over a reload. Each tab has its own copy, and a new tab starts from the last.

const KEY = "toluene-board";
const VERSION = 1;

/**
 * @param {"sessionStorage" | "localStorage"} store
 * @returns {import("./app.js").Saved | undefined}
 */
function loadFrom(store) {
  try {
    const saved = JSON.parse(window[store].getItem(KEY) ?? "null");
    return saved?.version === VERSION ? saved : undefined;
  } catch {
    return undefined;
  }
}

export const load = () => loadFrom("sessionStorage") ?? loadFrom("localStorage");

/**
 * Returns whether it is kept. A browser refuses if the record is very large, or storage is off.
 * @param {import("./app.js").Saved} saved
 */
export function save(saved) {
  const text = JSON.stringify({ version: VERSION, ...saved });
  try {
    // An idle tab must not replace the later work of another.
    if (sessionStorage.getItem(KEY) === text && localStorage.getItem(KEY)) return true;
    sessionStorage.setItem(KEY, text);
    localStorage.setItem(KEY, text);
    return true;
  } catch {
    return false;
  }
}
