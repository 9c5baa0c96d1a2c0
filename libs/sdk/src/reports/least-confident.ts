/** How much a {@link LeastConfident} keeps. */
export interface Room {
  items: number;
  /** Characters of JSON. */
  size: number;
}

interface Entry<Item> {
  confidence: number;
  size: number;
  item: Item;
}

/** Keeps the least confident of a stream of items, as many as fit. Of equals, it keeps the earlier. */
export class LeastConfident<Item> {
  /** Ascending. */
  private readonly entries: Entry<Item>[] = [];
  private size = 0;
  /** The confidence of the last item that had to go; keeping one above it would leave a hole in the order. */
  private cutoff = Infinity;

  constructor(private readonly room: Room) {}

  /** @param make - Called only if the item may be kept. One that would fill the room alone is not. */
  offer(confidence: number, make: () => Item): void {
    if (confidence >= this.cutoff) return;
    const { entries, room } = this;
    const item = make();
    const { length: size } = JSON.stringify(item);
    if (size > room.size) return;
    entries.splice(entries.findLastIndex((entry) => entry.confidence <= confidence) + 1, 0, {
      confidence,
      size,
      item,
    });
    this.size += size;
    while (entries.length > room.items || this.size > room.size) {
      const dropped = entries.pop() as Entry<Item>;
      this.size -= dropped.size;
      this.cutoff = dropped.confidence;
    }
  }

  /** The least confident first. */
  items(): Item[] {
    return this.entries.map(({ item }) => item);
  }
}
