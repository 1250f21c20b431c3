// What the browser keeps over a reload. A private window or a policy may refuse to.

const STORAGE_KEY = `ari ${mapping.storageKey}`;

function stored(area) {
  try {
    return JSON.parse(window[area].getItem(STORAGE_KEY)) ?? {};
  } catch {
    return {};
  }
}

// Returns whether the browser took it.
function store(area, value) {
  try {
    window[area].setItem(STORAGE_KEY, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
