import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';

/** Each stands in for a stock kernel that is several times slower than it need be on a recurrent network's shapes. */
export const QUICKER_KERNELS: Record<string, (stock: tf.KernelFunc) => tf.KernelFunc> = {
  [tf.BatchMatMul]: transposingFirst,
  [tf.Tanh]: throughSigmoid,
  [tf.SplitV]: splittingColumns,
};

/** The stock tangent goes value by value, while the sigmoid is vectorised; and tanh x = 2 σ(2x) − 1. */
function throughSigmoid(): tf.KernelFunc {
  const sigmoid = tf.getKernel(tf.Sigmoid, 'wasm').kernelFunc;
  return ({ inputs, backend }) => {
    const wasm = backend as BackendWasm;
    const x = inputs.x as tf.TensorInfo;
    const doubled = wasm.makeOutput(x.shape, 'float32');
    stretch(wasm.typedArrayFromHeap(x), wasm.typedArrayFromHeap(doubled), 0);
    const result = sigmoid({ inputs: { x: doubled }, backend }) as tf.TensorInfo;
    wasm.disposeData(doubled.dataId);
    const values = wasm.typedArrayFromHeap(result);
    stretch(values, values, -1);
    return result;
  };
}

function stretch(from: tf.TypedArray, to: tf.TypedArray, shift: number): void {
  for (let at = 0; at < from.length; at++) to[at] = 2 * from[at] + shift;
}

/** The stock kernel makes a view of each row, which costs more than copying a short one. */
function splittingColumns(split: tf.KernelFunc): tf.KernelFunc {
  return (call) => {
    const x = call.inputs.x as tf.TensorInfo;
    const { axis, numOrSizeSplits } = call.attrs as unknown as tf.SplitVAttrs;
    if (axis !== 1 || x.shape.length !== 2 || x.dtype !== 'float32') return split(call);
    const wasm = call.backend as BackendWasm;
    const [rows, columns] = x.shape;
    let firstColumn = 0;
    return tf.backend_util.prepareSplitSize(x, numOrSizeSplits, axis).map((width) => {
      const part = wasm.makeOutput([rows, width], 'float32');
      const [from, to] = [wasm.typedArrayFromHeap(x), wasm.typedArrayFromHeap(part)];
      for (let read = firstColumn, write = 0; write < to.length; read += columns) {
        for (let column = 0; column < width; column++) to[write++] = from[read + column];
      }
      firstColumn += width;
      return part;
    });
  };
}

/** Only a product without transposes takes the backend's fast path, and every gradient of a product has one. */
function transposingFirst(multiply: tf.KernelFunc): tf.KernelFunc {
  const transpose = tf.getKernel(tf.Transpose, 'wasm').kernelFunc;
  return ({ inputs, attrs, backend }) => {
    const { a, b } = inputs as Record<'a' | 'b', tf.TensorInfo>;
    const copies: tf.TensorInfo[] = [];
    const transposed = (x: tf.TensorInfo): tf.TensorInfo => {
      const axes = [...x.shape.keys()];
      const perm = [...axes.slice(0, -2), ...axes.slice(-2).reverse()];
      copies.push(transpose({ inputs: { x }, attrs: { perm }, backend }) as tf.TensorInfo);
      return copies[copies.length - 1];
    };
    const product = multiply({
      inputs: { a: attrs?.transposeA ? transposed(a) : a, b: attrs?.transposeB ? transposed(b) : b },
      attrs: { transposeA: false, transposeB: false },
      backend,
    });
    for (const { dataId } of copies) (backend as BackendWasm).disposeData(dataId);
    return product;
  };
}
