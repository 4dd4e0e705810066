// The referee's voice, and the chimes that stand in for it.

import { sleep } from "../common/api.js";
import { language } from "../common/i18n.js";
import { bestVoice } from "./voices.js";

/** Each is a list of [semitones from middle C, seconds until the next note]. */
// prettier-ignore
const CHIMES = {
  look: [[7, 0.22], [4, 0.22], [0, 0.5]],
  seek: [[-8, 0.1]],
  near: [[2, 0.1], [2, 0.1]],
  ready: [[19, 0.09], [24, 0.3]],
  done: [[12, 0.1], [5, 0.4]],
  ask: [[9, 0.18], [10, 0.18], [9, 0.18], [10, 0.4]],
  decide: [[0, 0.2], [7, 0.2], [14, 0.5]],
  guess: [[0, 0.12], [4, 0.12], [7, 0.12], [12, 0.5]],
  count: [[9, 0.2]],
  show: [[21, 0.4]],
  reveal: [[12, 0.12], [16, 0.12], [19, 0.12], [24, 0.24], [19, 0.12], [24, 0.5]],
};
const SEAT_NOTES = [0, 2, 4, 7, 9, 12, 14, 16, 19, 21];
const MIDDLE_C = 261.63;
const SECONDS_A_LETTER = 0.15;

const audio = new AudioContext();
const ringing = new Set();
let hushes = 0;
let speechUnlocked = false;

for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => audio.resume(), { capture: true });
// An iPhone's mute switch silences a page's chimes, but not what it plays back.
if (navigator.audioSession) navigator.audioSession.type = "playback";
for (const gesture of ["click", "keydown"]) addEventListener(gesture, unlockSpeech, { capture: true });
window.speechSynthesis?.getVoices(); // The list loads only once it has been asked for.

/** Tells `listener(blocked)` whether the browser is holding the sound back until a tap, as it may after a reload. */
export function onSoundBlocked(listener) {
  audio.onstatechange = () => listener(audio.state !== "running" && !navigator.userActivation?.hasBeenActive);
  audio.onstatechange();
}

export function localVoice() {
  return bestVoice(window.speechSynthesis?.getVoices() ?? [], language, navigator.languages);
}

/** Safari lets a page speak only once it has spoken inside a tap, and an empty utterance will do. */
function unlockSpeech({ isTrusted }) {
  const voice = isTrusted && !speechUnlocked && localVoice();
  if (!voice) return;
  speechUnlocked = true;
  speak("", voice);
}

function ring(notes) {
  let offset = 0;
  for (const [semitones, seconds] of notes) {
    // Notes given to a suspended context would all burst out at the next tap.
    if (audio.state === "running") strike(MIDDLE_C * 2 ** (semitones / 12), audio.currentTime + offset, seconds + 0.25);
    offset += seconds;
  }
  return sleep(offset * 1000);
}

function strike(frequency, at, seconds) {
  const tone = new OscillatorNode(audio, { type: "triangle", frequency });
  const volume = new GainNode(audio, { gain: 0 });
  volume.gain
    .setValueAtTime(0, at)
    .linearRampToValueAtTime(0.3, at + 0.01)
    .exponentialRampToValueAtTime(0.001, at + seconds);
  tone.connect(volume).connect(audio.destination);
  tone.onended = () => ringing.delete(tone);
  ringing.add(tone);
  tone.start(at);
  tone.stop(at + seconds);
}

function speak(text, voice) {
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { lang: voice.lang });
  utterance.voice = voice;
  const spoken = new Promise((resolve) => (utterance.onend = utterance.onerror = resolve));
  speechSynthesis.speak(utterance);
  // Some engines never say that they have finished.
  return Promise.race([spoken, sleep(1000 * (2 + text.length * SECONDS_A_LETTER))]);
}

export function chime(name) {
  return ring(CHIMES[name]);
}

/** A seat's own note, as many times as its number. */
export function seatChime(seat) {
  return ring(Array.from({ length: seat + 1 }, () => [SEAT_NOTES[seat], 0.3]));
}

/** Stop at once whatever is sounding, and whatever was to follow it. */
export function hush() {
  hushes += 1;
  window.speechSynthesis?.cancel();
  for (const tone of ringing) tone.disconnect();
  ringing.clear();
}

/** Ring `before`, then say `text`. With no voice, ring the chime `instead` and then the `seat`'s. */
export async function call({ before, text, instead, seat }) {
  hush();
  const mine = hushes;
  const voice = localVoice();
  const steps = [
    before && (() => chime(before)),
    voice && text && (() => speak(text, voice)),
    !voice && instead && (() => chime(instead)),
    !voice && seat !== undefined && (() => seatChime(seat)),
  ];
  for (const step of steps.filter(Boolean)) {
    if (hushes === mine) await step();
  }
}
