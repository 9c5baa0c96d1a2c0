import FlatQueue from 'flatqueue';
import { levelsOf, QUADRANTS, spellCell } from './quadtree.js';

/** Two tokens that stand side by side, how often they do, and the words in which they once did. */
interface Pair {
  left: number;
  right: number;
  count: number;
  words: number[];
}

/** No vocabulary is larger, so that two tokens make one number. */
export const MOST_TOKENS = 2 ** 24;

export const pairKey = (left: number, right: number): number => left * MOST_TOKENS + right;

/**
 * Byte pair encoding (Sennrich et al., 2016): joins the most frequent pair of neighbouring tokens, again and again,
 * until there are `mostTokens` or no pair occurs twice.
 *
 * @param cellCounts - How often each cell occurs in the corpus.
 * @returns The merges in order, interleaved as `left0, right0, ...`.
 */
export function trainMerges(
  cellCounts: ReadonlyMap<number, number>,
  gridSize: number,
  mostTokens: number,
): Uint32Array {
  const corpus = new Corpus(cellCounts, gridSize);
  const merges: number[] = [];
  const queue = new FlatQueue<Pair>();
  while (corpus.tokenCount < Math.min(mostTokens, MOST_TOKENS)) {
    for (const pair of corpus.newPairs.splice(0)) if (pair.count > 1) queue.push(pair, -pair.count);
    const queuedCount = -(queue.peekValue() ?? 0);
    const pair = queue.pop();
    if (!pair) break;
    // Counts only fall once a pair is queued, so a stale entry is simply queued again.
    if (pair.count < queuedCount) {
      corpus.newPairs.push(pair);
      continue;
    }
    merges.push(pair.left, pair.right);
    corpus.merge(pair);
  }
  return Uint32Array.from(merges);
}

/** The distinct cells as words, with their pairs counted. A merge touches only the words that it changes. */
class Corpus {
  readonly newPairs: Pair[] = [];
  private readonly pairs = new Map<number, Pair>();
  private readonly levels: number;
  private readonly wordCounts: number[];
  /** For each word and level, the token that covers it. */
  private readonly slots: Uint32Array;
  /** For each token, the levels that it covers. */
  private readonly spans: { start: number; end: number }[];

  constructor(cellCounts: ReadonlyMap<number, number>, gridSize: number) {
    const levels = (this.levels = levelsOf(gridSize));
    this.wordCounts = [...cellCounts.values()];
    this.slots = new Uint32Array(levels * cellCounts.size);
    this.spans = Array.from({ length: QUADRANTS * levels }, (_, letter) => {
      const start = Math.floor(letter / QUADRANTS);
      return { start, end: start + 1 };
    });
    [...cellCounts.keys()].forEach((cell, word) => {
      const letters = spellCell(cell, gridSize);
      this.slots.set(letters, word * levels);
      for (let level = 1; level < levels; level++) this.add(letters[level - 1], letters[level], word);
    });
  }

  get tokenCount(): number {
    return this.spans.length;
  }

  merge({ left, right, words }: Pair): void {
    const { slots, levels } = this;
    const [{ start }, { end }] = [this.spans[left], this.spans[right]];
    const merged = this.spans.push({ start, end }) - 1;
    for (const word of words) {
      const [first, past] = [word * levels + start, word * levels + end];
      if (slots[first] !== left || slots[past - 1] !== right) continue;
      slots.fill(merged, first, past);
      if (start > 0) {
        this.remove(slots[first - 1], left, word);
        this.add(slots[first - 1], merged, word);
      }
      if (end < levels) {
        this.remove(right, slots[past], word);
        this.add(merged, slots[past], word);
      }
    }
    this.pairs.delete(pairKey(left, right));
  }

  private add(left: number, right: number, word: number): void {
    let pair = this.pairs.get(pairKey(left, right));
    if (!pair) {
      this.pairs.set(pairKey(left, right), (pair = { left, right, count: 0, words: [] }));
      this.newPairs.push(pair);
    }
    pair.count += this.wordCounts[word];
    pair.words.push(word);
  }

  private remove(left: number, right: number, word: number): void {
    (this.pairs.get(pairKey(left, right)) as Pair).count -= this.wordCounts[word];
  }
}
