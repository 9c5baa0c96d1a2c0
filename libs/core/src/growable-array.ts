export type NumberArray = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

/** A typed array that can be appended to, for columns whose length is not known in advance. */
export class GrowableArray<Values extends NumberArray> {
  length = 0;
  /** The storage, valid up to `length`. It is replaced when the array grows. */
  values: Values;

  constructor(
    private readonly Type: new (length: number) => Values,
    capacity = 256,
  ) {
    this.values = new Type(capacity);
  }

  push(value: number): void {
    if (this.length === this.values.length) this.values = enlarged(this.values, this.Type);
    this.values[this.length++] = value;
  }

  /** The values so far, without copying them. */
  view(): Values {
    return this.values.subarray(0, this.length) as Values;
  }
}

function enlarged<Values extends NumberArray>(values: Values, Type: new (length: number) => Values): Values {
  const larger = new Type(2 * values.length + 1);
  larger.set(values);
  return larger;
}
