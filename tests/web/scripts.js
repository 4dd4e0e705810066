// @ts-check
// Which scripts there are, and which of them ESLint and tsc leave alone.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The scripts of release 0.1.0, by folder. This list only ever gets shorter. */
const RELEASED = {
  "service/web/common": "api camera dom i18n live masthead phrases seating socket storage strokes",
  "service/web/label": "data importing inputs keys main phrases queue record review stage symbols train verdict work",
  "service/web/palm": "card chain eyes feed phrases picture printed reveal scores",
  "service/web/phone": "camera join main phrases screens",
  "service/web/smileys": "board cards faces finish phone phrases roster setup slap-camera slap table words",
  "service/web/table":
    "answers check game link_caller links look main menu parts phones phrases rehearsal setup sound source space",
  "tests/browser": "ears fake_camera",
};

export const UNCHECKED = Object.entries(RELEASED).flatMap(([folder, names]) =>
  names.split(" ").map((name) => `${folder}/${name}.js`),
);

/**
 * Every script under a folder, as a path from the repository's root.
 * @param {string} folder
 */
export function scriptsIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".js"))
    .map((path) => `${folder}/${path.replaceAll("\\", "/")}`);
}
