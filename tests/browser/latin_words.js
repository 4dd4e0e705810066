// @ts-check
// Reports every Latin word that a page ever shows or gives to a screen reader, to the test's `sawLatin`.

addEventListener("DOMContentLoaded", () => {
  const told = new Set();
  const look = () => {
    const labels = ["aria-label", "title", "placeholder", "alt"].flatMap((name) =>
      [...document.querySelectorAll(`[${name}]`)].map((element) => element.getAttribute(name)),
    );
    for (const word of [document.title, document.body.innerText, ...labels].join(" ").match(/[a-z][a-z-]+/gi) ?? []) {
      if (!told.has(word)) window.sawLatin(word);
      told.add(word);
    }
  };
  new MutationObserver(look).observe(document.body, { childList: true, characterData: true, subtree: true });
  look();
});
