import { EdgeFlag, edgesAfter, type GraphArrays } from './graph-arrays.js';
import type { Topology } from './lay-out-links.js';

type SpecialTurns = Pick<
  GraphArrays,
  'restrictedStateEdge' | 'specialTurnFrom' | 'specialTurnEdge' | 'specialTurnTo' | 'edgeFlags'
>;

/**
 * Compiles forbidden paths into a state machine, as Aho and Corasick do for words.
 *
 * A drive's state is normally just its edge. While its last few edges begin some forbidden path,
 * it is a state of its own, so a search tells apart drivers who may take the next turn and those who may not.
 */
export function compileSpecialTurns(forbiddenPaths: number[][], topology: Topology): SpecialTurns {
  const forbidden = new Set(forbiddenPaths.map(String));
  const edgeFlags = topology.edgeFlags.slice();
  const restrictedStateEdge: number[] = [];
  const beginnings = new Map<string, { state: number; path: number[] }>();
  for (const whole of forbiddenPaths) {
    for (let length = 1; length < whole.length; length++) {
      const path = whole.slice(0, length);
      if (beginnings.has(String(path))) continue;
      const edge = path[length - 1];
      const state = length === 1 ? edge : edgeFlags.length + restrictedStateEdge.push(edge) - 1;
      beginnings.set(String(path), { state, path });
      edgeFlags[edge] |= EdgeFlag.RESTRICTED;
    }
  }

  const turns = [...beginnings.values()]
    .sort((a, b) => a.state - b.state)
    .flatMap(({ state, path }) =>
      edgesAfter(topology, path[path.length - 1]).map((edge) => {
        const endings = path.map((_, start) => String([...path.slice(start), edge]));
        const to = endings.map((ending) => beginnings.get(ending)).find(Boolean)?.state ?? edge;
        return { state, edge, to: endings.some((ending) => forbidden.has(ending)) ? ~to : to };
      }),
    )
    .filter(({ edge, to }) => to !== edge);

  return {
    edgeFlags,
    restrictedStateEdge: Uint32Array.from(restrictedStateEdge),
    specialTurnFrom: Uint32Array.from(turns, ({ state }) => state),
    specialTurnEdge: Uint32Array.from(turns, ({ edge }) => edge),
    specialTurnTo: Int32Array.from(turns, ({ to }) => to),
  };
}
