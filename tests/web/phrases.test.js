// @ts-check
// No phrase is missing from either language, on any page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { parse } from "acorn";
import { simple as walk } from "acorn-walk";
import { pretendBrowser } from "./browser.js";
import { ROOT, scriptsIn } from "./scripts.js";

const PLURALS = [
  ["one", "other"],
  ["few", "many", "one"],
];
const CYRILLIC = /[а-яё]/i;
const WORD = /[a-z]{4,}/;

const sources = new Map(scriptsIn("service/web").map((path) => [path, readFileSync(join(ROOT, path), "utf8")]));

pretendBrowser();
/** By file and then by exported name: each translator's phrases. */
const tables = new Map();
for (const [path, source] of sources) {
  if (!/= translator\(/.test(source)) continue;
  const exported = Object.entries(await import(pathToFileURL(join(ROOT, path)).href));
  tables.set(path, new Map(exported.filter(([, t]) => t.phrases).map(([name, t]) => [name, t.phrases])));
}

const blanks = (text) => [...new Set(text.match(/\{\w+\}/g))].filter((blank) => blank !== "{n}").sort();

/** What is wrong with `[english, russian]`, or nothing. */
function faultOf(entry) {
  if (!Array.isArray(entry) || entry.length !== 2) return "is not a pair of languages";
  const forms = entry.map((phrase) => (typeof phrase === "string" ? [phrase] : Object.values(phrase ?? { one: "" })));
  if (forms.flat().some((form) => !form.trim())) return "is empty in one language";
  const lacksForm = (phrase, index) => typeof phrase !== "string" && PLURALS[index].some((form) => !(form in phrase));
  if (entry.some(lacksForm)) return "lacks a plural form";
  if (new Set(forms.flat().map((form) => blanks(form).join())).size > 1) return "has other blanks in each language";
  const words = (form) => form.replace(/\{\w+\}/g, "");
  if (forms[1].some((form) => !CYRILLIC.test(form) && WORD.test(words(form)))) return "is English on a Russian page";
  return null;
}

/** The keys that an argument can be, as patterns. One that is only known at run time gives none. */
function keysOf(node) {
  const escape = (text) => text.replace(/[^\w]/g, "\\$&");
  if (node?.type === "Literal") return [escape(String(node.value))];
  if (node?.type === "TemplateLiteral") return [node.quasis.map(({ value }) => escape(value.cooked)).join(".+")];
  if (node?.type === "ConditionalExpression") return [node.consequent, node.alternate].flatMap(keysOf);
  return [];
}

/** The keys that a script asks for and its translators do not have. */
function missingKeys(path, source) {
  const tree = parse(source, { ecmaVersion: "latest", sourceType: "module" });
  const known = new Map(tables.get(path));
  for (const { source: from, specifiers } of tree.body.filter(({ type }) => type === "ImportDeclaration")) {
    const theirs = tables.get(posix.join(posix.dirname(path), from.value));
    for (const { imported, local } of specifiers) known.set(local.name, theirs?.get(imported?.name));
  }
  const missing = [];
  walk(tree, {
    CallExpression({ callee, arguments: [key] }) {
      const phrases = known.get(callee.name);
      const has = (pattern) => Object.keys(phrases).some((name) => new RegExp(`^${pattern}$`).test(name));
      if (phrases) missing.push(...keysOf(key).filter((pattern) => !has(pattern)));
    },
  });
  return missing.map((pattern) => `${path}: ${pattern.replaceAll("\\", "")}`);
}

test("every phrase is whole in both languages", () => {
  const faults = [];
  for (const [path, translators] of tables) {
    assert.ok(translators.size, `${path} must export its translator`);
    for (const [key, entry] of [...translators.values()].flatMap(Object.entries)) {
      // The button that changes the language is in the other one.
      if (key !== "otherLanguage" && faultOf(entry)) faults.push(`${path}: ${key} ${faultOf(entry)}`);
    }
  }
  assert.deepEqual(faults, []);
});

test("every phrase that a script asks for exists", () => {
  assert.deepEqual(
    [...sources].flatMap(([path, source]) => missingKeys(path, source)),
    [],
  );
});

test("every refusal of a move, a seat or a card's photo has a phrase", () => {
  const folders = ["rules", "service/palm", "service/smileys", "vision/card_photo"];
  const modules = folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
  );
  const codes = [...modules.filter((path) => path.endsWith(".py")), "service/http/seating.py"].flatMap(
    (path) => readFileSync(join(ROOT, path), "utf8").match(/(?<=(code=|(NotNow|NotYours|Stale)\(\s*)")\w+(?=")/g) ?? [],
  );
  const keys = [...tables.values()].flatMap((translators) => [...translators.values()].flatMap(Object.keys));
  assert.ok(codes.includes("not_your_turn") && codes.includes("no_network"));
  assert.deepEqual(
    codes.filter((code) => !keys.includes(`refused.${code}`)),
    [],
  );
});

test("each kind of gap is found", () => {
  const gaps = [
    ["Close"],
    ["Close", " "],
    ["Close", "Close"],
    ["{name} wins", "Побеждает {who}"],
    [
      { one: "{n} star", other: "{n} stars" },
      { one: "{n} звезда", many: "{n} звёзд" },
    ],
  ];
  for (const entry of gaps) assert.ok(faultOf(entry), JSON.stringify(entry));
  const script =
    'import { t as say } from "./phrases.js"; say(a ? "brand" : "brnad"); say(`camera.${a}`); say(`x.${a}`);';
  assert.deepEqual(missingKeys("service/web/common/a.js", script), [
    "service/web/common/a.js: brnad",
    "service/web/common/a.js: x..+",
  ]);
});
