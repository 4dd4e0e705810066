// @ts-check

import assert from "node:assert/strict";
import { test } from "node:test";
import { bestVoice } from "../../service/web/table/voices.js";

const voice = (voiceURI, lang, more) => ({ voiceURI, lang, localService: true, default: false, ...more });

test("where every voice is the default, as in Safari, a joke voice is not picked", () => {
  const voices = [
    voice("com.apple.speech.synthesis.voice.Albert", "en-US"),
    voice("com.apple.eloquence.en-GB.Eddy", "en-GB"),
    voice("com.apple.voice.compact.en-AU.Karen", "en-AU"),
    voice("com.apple.voice.compact.en-GB.Daniel", "en-GB"),
  ].map((each) => ({ ...each, default: true }));
  assert.equal(bestVoice(voices, "en", ["en-GB"]), voices[3]);
});

test("the user's own choice stands, unless it is online or in another language", () => {
  const voices = [voice("fine premium", "ru-RU"), voice("chosen", "ru-RU", { default: true })];
  assert.equal(bestVoice(voices, "ru", []), voices[1]);
  assert.equal(bestVoice(voices, "en", []), null);
  assert.equal(bestVoice([voice("online", "ru-RU", { default: true, localService: false })], "ru", []), null);
});
