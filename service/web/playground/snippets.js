// @ts-check
// A request to POST /v1/recognize, as a program that can be pasted and run.

/**
 * @typedef {number[][][]} Strokes
 * @typedef {{symbols: (string | {name: string, strokes?: Strokes})[], directed?: true, strokes: Strokes}} Body
 * @typedef {(url: string, body: Body, needsKey: boolean) => string} Snippet
 */

/**
 * The body with a line for each symbol. JSON's strings and numbers are Python's too, so only `true` differs.
 * @param {Body} body
 * @param {string} yes
 */
function literal({ symbols, directed, strokes }, yes = "true") {
  return [
    "{",
    '  "symbols": [',
    symbols.map((symbol) => `    ${JSON.stringify(symbol).replace(/(?<=[,{]"(?:directed|reject)":)true/g, yes)}`).join(",\n"),
    "  ],",
    ...(directed ? [`  "directed": ${yes},`] : []),
    `  "strokes": ${JSON.stringify(strokes)}`,
    "}",
  ].join("\n");
}

/**
 * A key is never written out: each program reads it from LADON_KEY.
 * @type {Record<string, Snippet>}
 */
export const SNIPPETS = {
  curl(url, body, needsKey) {
    const key = needsKey ? ' -H "X-API-Key: $LADON_KEY"' : "";
    return `curl -s '${url}' -H 'Content-Type: application/json'${key} --data-binary @- <<'END'\n${literal(body)}\nEND\n`;
  },

  Python(url, body, needsKey) {
    const key = needsKey ? ', headers={"X-API-Key": os.environ["LADON_KEY"]}' : "";
    return `${needsKey ? "import os\n\n" : ""}import httpx

body = ${literal(body, "True")}
found = httpx.post("${url}", json=body${key}).raise_for_status().json()
print(found["name"], found["sure"])
`;
  },

  JavaScript(url, body, needsKey) {
    const key = needsKey ? ', "X-API-Key": process.env.LADON_KEY' : "";
    return `const body = ${literal(body)};
const reply = await fetch("${url}", {
  method: "POST",
  headers: { "Content-Type": "application/json"${key} },
  body: JSON.stringify(body),
});
const found = await reply.json();
if (!reply.ok) throw new Error(found.detail);
console.log(found.name, found.sure);
`;
  },
};
