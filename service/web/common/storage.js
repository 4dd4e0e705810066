// What a page remembers across reloads. A browser that refuses storage forgets, and works otherwise.

export function recall(key, fallback = null) {
  try {
    return JSON.parse(localStorage.getItem(`ladon.${key}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

/** Keep a JSON value; `null` forgets it. */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`ladon.${key}`);
    else localStorage.setItem(`ladon.${key}`, JSON.stringify(value));
  } catch (error) {
    console.warn("This browser keeps nothing across reloads:", error);
  }
}
