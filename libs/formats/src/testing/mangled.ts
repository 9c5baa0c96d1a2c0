import fc from 'fast-check';

/** Copies of a file with a few bytes overwritten, and perhaps cut short. */
export function mangled(original: Uint8Array): fc.Arbitrary<Uint8Array> {
  const edits = fc.array(fc.tuple(fc.nat(original.length - 1), fc.nat(255)), { maxLength: 3 });
  return fc.tuple(edits, fc.option(fc.nat(original.length), { freq: 2 })).map(([changes, length]) => {
    const copy = Uint8Array.from(original);
    for (const [at, byte] of changes) copy[at] = byte;
    return copy.subarray(0, length ?? copy.length);
  });
}
