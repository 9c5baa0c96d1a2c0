import { basename } from 'node:path';
import type { TracePiece } from './fix-store.js';

/**
 * Decides which pieces form one trace, and gives each trace an id of its own.
 *
 * @returns The pieces of each trace, in order of first appearance.
 */
export function joinPieces(pieces: readonly TracePiece[]): Map<string, TracePiece[]> {
  const qualify = areTripIdsShared(pieces);
  const idOf = ({ id, vehicle }: TracePiece): string => (qualify && vehicle ? `${vehicle}/${id}` : id);
  const piecesById = new Map<string, TracePiece[]>();
  for (const piece of pieces) {
    const namesakes = piecesById.get(idOf(piece));
    if (namesakes) namesakes.push(piece);
    else piecesById.set(idOf(piece), [piece]);
  }

  const joinedIds = new Set<string>();
  for (const [id, namesakes] of piecesById) {
    namesakes.sort((a, b) => a.earliestTime - b.earliestTime || 0);
    if (namesakes.length === 1 || followOneAnother(namesakes)) joinedIds.add(id);
  }

  const labelOf = fileLabels(pieces);
  const traces = new Map<string, TracePiece[]>();
  for (const piece of pieces) {
    const id = idOf(piece);
    if (joinedIds.has(id)) {
      traces.set(id, piecesById.get(id) ?? []);
      continue;
    }
    const label = labelOf(piece.file);
    let distinctId = `${id} (${label})`;
    for (let copy = 2; traces.has(distinctId) || piecesById.has(distinctId); copy++) {
      distinctId = `${id} (${label}, ${copy})`;
    }
    traces.set(distinctId, [piece]);
  }
  return traces;
}

function areTripIdsShared(pieces: readonly TracePiece[]): boolean {
  const vehicleByTrip = new Map(pieces.map(({ id, vehicle }) => [id, vehicle]));
  return pieces.some(({ id, vehicle }) => vehicleByTrip.get(id) !== vehicle);
}

/** Whether one vehicle could have recorded all these pieces, given in order of their earliest times. */
function followOneAnother(pieces: readonly TracePiece[]): boolean {
  return pieces.every(({ earliestTime, vehicle }, at) => {
    if (earliestTime === Infinity) return false;
    if (at === 0) return true;
    const previous = pieces[at - 1];
    return (
      vehicle === previous.vehicle &&
      earliestTime >= previous.latestTime &&
      earliestTime > previous.earliestTime
    );
  });
}

/** Files go by their names or, if those do not tell them apart, by their paths. */
function fileLabels(pieces: readonly TracePiece[]): (file: string) => string {
  const files = new Set(pieces.map(({ file }) => file));
  const names = new Set([...files].map((file) => basename(file)));
  return names.size === files.size ? basename : (file) => file;
}
