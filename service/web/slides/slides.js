// @ts-check
import { Gestures } from "/ladon.js";

const slides = [...document.querySelectorAll("section")];
function turn(by = 1) {
  const next = slides[slides.findIndex((slide) => !slide.hidden) + by];
  if (next) slides.forEach((slide) => (slide.hidden = slide !== next));
}
const gestures = new Gestures(["swipe/left", "swipe/right"]);
gestures.on("swipe/left", () => turn(1));
gestures.on("swipe/right", () => turn(-1));
gestures.watch(document.getElementsByTagName("video")[0]).catch((error) => {
  document.getElementById("problem")?.append(`The camera did not open (${error.message}). You can still drag.`);
});
gestures.pointer(document.body);
