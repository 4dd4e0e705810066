// What a program would write against the types that openapi-typescript makes. It is checked, and never run.

import type { components, paths } from "./ladon";

type Schemas = components["schemas"];
type Json<T> = T extends { content: { "application/json": infer Body } } ? Body : never;
type Request<Path extends keyof paths> = paths[Path] extends { post: { requestBody: infer Body } } ? Json<Body> : never;
type View = Json<paths["/v1/games/{game_id}"]["get"]["responses"][200]>;

// A field that has a default may be left out.
export const game: Request<"/v1/games"> = { game: "ladon", players: ["Аня", "Борис"] };
export const move: Request<"/v1/games/{game_id}/moves"> = { type: "uphold", seat: 1 };
export const drawing: Request<"/v1/recognize"> = { symbols: ["ladon/plus", { strokes: [[[0, 0]]] }], strokes: [] };
export const track: Request<"/v1/recognize/track"> = { card: "blue-07", frames: [{ t: 0, hands: [] }] };
export const opening: Schemas["LiveRequest"] = { symbols: ["ladon/plus", "ladon/circle"], directed: true };

export function die(view: View): number | "?" | null {
  // @ts-expect-error: there is no such move
  if (view.moves[0] === "dance") return null;
  return view.game === "ladon" ? view.die : null;
}

export function isBusy(problem: Schemas["Problem"]): boolean {
  // @ts-expect-error: there is no such problem
  return problem.type === "urn:ladon:problem:bussy";
}

export function tell(reply: Schemas["LiveReply"]): string {
  switch (reply.type) {
    case "recognition":
      // @ts-expect-error: there is no such reason
      if (reply.reason === "too_blue") return "";
      return reply.name ?? reply.reason ?? "";
    case "frame":
      return reply.trouble ?? "";
    case "ready":
    case "dropped":
    case "end":
    case "pong":
      return "";
  }
}
