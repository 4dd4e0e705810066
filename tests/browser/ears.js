// Records what a page says and rings, in `window.heard`. `window.voices` are the voices that seem to be installed.
(() => {
  window.heard = [];
  window.SpeechSynthesisUtterance = class {
    constructor(text) {
      this.text = text;
    }
  };
  speechSynthesis.getVoices = () => window.voices;
  speechSynthesis.cancel = () => {};
  // As in Safari, nothing is said until something has been said inside a tap.
  let allowed = false;
  navigator.audioSession = { type: "auto" };
  speechSynthesis.speak = (utterance) => {
    allowed ||= ["click", "keydown"].includes(window.event?.type);
    if (allowed && utterance.text) heard.push(`${utterance.voice.name}: ${utterance.text}`);
    queueMicrotask(utterance.onend);
  };
  // A machine with no sound card may never start its audio.
  Object.defineProperty(AudioContext.prototype, "state", { get: () => "running" });
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) {
    // As on an iPhone whose mute switch is on.
    if (navigator.audioSession.type === "playback") heard.push(Math.round(this.frequency.value));
    start.call(this, at);
  };
})();
