/** The shortest of a few runs, which is the one least disturbed by the rest of the machine. */
export async function bestSeconds(work: () => Promise<unknown>, runs = 3): Promise<number> {
  let leastMs = Infinity;
  for (let run = 0; run < runs; run++) {
    const startMs = performance.now();
    await work();
    leastMs = Math.min(leastMs, performance.now() - startMs);
  }
  return leastMs / 1000;
}
