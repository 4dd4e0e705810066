// @ts-check
// Which of the browser's voices the referee speaks with.

/** @typedef {Pick<SpeechSynthesisVoice, "lang" | "localService" | "default" | "voiceURI">} Voice */

/** Apple's joke voices (Albert, Bad News, Bubbles) and its robotic ones come first in the alphabet. */
const ODD = /com\.apple\.(speech\.synthesis\.voice\.(?!alex)|eloquence)/i;
const FINE = /premium|enhanced/i;

/**
 * Only a voice on this computer will do: the others send their text, with the players' names, to the internet.
 * @template {Voice} V
 * @param {V[]} voices
 * @param {string} language
 * @param {readonly string[]} regions The user's own tags, such as "en-GB".
 * @returns {V | null}
 */
export function bestVoice(voices, language, regions) {
  const ours = voices.filter((voice) => voice.localService && voice.lang.toLowerCase().startsWith(language));
  // Safari marks every voice as the default, which then says nothing.
  const chosen = ours.filter((voice) => voice.default);
  if (chosen.length === 1) return chosen[0];
  /** @param {V} voice */
  const merit = ({ voiceURI, lang }) =>
    (ODD.test(voiceURI) ? 0 : 4) + (FINE.test(voiceURI) ? 2 : 0) + (regions.includes(lang.replace("_", "-")) ? 1 : 0);
  return ours.sort((a, b) => merit(b) - merit(a))[0] ?? null;
}
