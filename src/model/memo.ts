/** A promise that fails is not kept, since the next try may succeed. */
function ifRejected(value: unknown, forget: () => unknown): void {
  if (value instanceof Promise) value.catch(forget);
}

/** Computes once for each object. A skill that changes is a new object, so nothing is ever invalidated by hand. */
export function memoized<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    if (!known.has(key)) ifRejected(known.set(key, compute(key)).get(key), () => known.delete(key));
    return known.get(key) as V;
  };
}

/** Keeps only the last result: for those that are large, or whose arguments a client chooses. */
export function lastMemoized<A extends unknown[], V>(compute: (...args: A) => V): (...args: A) => V {
  let last: { args: A; value: V } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) {
      last = { args, value: compute(...args) };
      ifRejected(last.value, () => (last = undefined));
    }
    return last.value;
  };
}
