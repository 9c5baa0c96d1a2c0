import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';

/** Adds the one kernel that training needs and the wasm backend lacks, and speeds up another. */
export function completeWasmKernels(): void {
  if (tf.getKernel(tf.UnsortedSegmentSum, 'wasm')) return;
  tf.registerKernel({ kernelName: tf.UnsortedSegmentSum, backendName: 'wasm', kernelFunc: sumRowsBySegment });

  const stock = tf.getKernel(tf.BatchMatMul, 'wasm');
  tf.unregisterKernel(tf.BatchMatMul, 'wasm');
  tf.registerKernel({ ...stock, kernelFunc: transposingFirst(stock.kernelFunc) });
}

/** Sums embeddings, and is the gradient of `gather`. */
const sumRowsBySegment: tf.KernelFunc = ({ inputs, attrs, backend }) => {
  const wasm = backend as BackendWasm;
  const { x: rows, segmentIds } = inputs as Record<'x' | 'segmentIds', tf.TensorInfo>;
  const rowShape = rows.shape.slice(1);
  const width = tf.util.sizeFromShape(rowShape);
  // Allocating can move the heap, so it comes before any view of it.
  const result = wasm.makeOutput([attrs?.numSegments as number, ...rowShape], 'float32');
  const sums = wasm.typedArrayFromHeap(result).fill(0);
  const values = wasm.typedArrayFromHeap(rows);
  let read = 0;
  for (const segment of wasm.typedArrayFromHeap(segmentIds)) {
    for (let write = segment * width, end = write + width; write < end; write++) {
      sums[write] += values[read++];
    }
  }
  return result;
};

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
