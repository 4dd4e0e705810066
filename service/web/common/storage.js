// What a page remembers across reloads. A browser that refuses storage forgets, and works otherwise.

/** @type {(key: string, fallback?: any, store?: string) => any} */
export function recall(key, fallback = null, store = "localStorage") {
  try {
    return JSON.parse(window[store].getItem(`ladon.${key}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

/** Keep a JSON value; `null` forgets it. */
export function remember(key, value, store = "localStorage") {
  try {
    if (value === null) window[store].removeItem(`ladon.${key}`);
    else window[store].setItem(`ladon.${key}`, JSON.stringify(value));
  } catch (error) {
    console.warn("This browser keeps nothing across reloads:", error);
  }
}
