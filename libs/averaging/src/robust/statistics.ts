export function sumOf<Item>(items: readonly Item[], valueOf: (item: Item, index: number) => number): number {
  return items.reduce((sum, item, index) => sum + valueOf(item, index), 0);
}

/** The least value of an item at which the items up to it weigh more than `weight`; failing that, the greatest. */
export function valueAtWeight<Item>(
  items: readonly Item[],
  valueOf: (item: Item) => number,
  weightOf: (item: Item) => number,
  weight: number,
): number {
  let value = NaN;
  let sum = 0;
  for (const item of items.toSorted((a, b) => valueOf(a) - valueOf(b))) {
    value = valueOf(item);
    sum += weightOf(item);
    if (sum > weight) break;
  }
  return value;
}

/** The value that half the weight lies below; of two such, the greater. `NaN` if there are no items. */
export function weightedMedian<Item extends { weight: number }>(
  items: readonly Item[],
  valueOf: (item: Item) => number,
): number {
  const weightOf = (item: Item): number => item.weight;
  return valueAtWeight(items, valueOf, weightOf, sumOf(items, weightOf) / 2);
}

/** Tukey's biweight: 1 at no distance, falling smoothly to 0 at `limit`. */
export function biweight(distance: number, limit: number): number {
  const rest = 1 - (distance / limit) ** 2;
  return rest > 0 ? rest * rest : 0;
}
