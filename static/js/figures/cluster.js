/* Average-linkage clustering by correlation, for the order of a heat map's rows and columns. The
 * nearest-neighbour chain (Murtagh 1983) makes it quadratic. */

/** Each value as its distance from the mean, in standard deviations. A missing one becomes 0.
 * @param {(number | null)[]} values */
export function standardise(values) {
  const given = values.filter((value) => value !== null);
  const mean = given.reduce((sum, value) => sum + value, 0) / given.length;
  const variance = given.reduce((sum, value) => sum + (value - mean) ** 2, 0) / given.length;
  return values.map((value) => ((value ?? mean) - mean) / Math.sqrt(variance) || 0);
}

/** @param {number[][]} vectors */
function correlations(vectors) {
  const units = vectors.map((vector) => Float64Array.from(standardise(vector)));
  const matrix = units.map(() => new Float64Array(units.length));
  units.forEach((first, i) => {
    for (let j = 0; j < i; j++) {
      const second = units[j];
      let sum = 0;
      for (let k = 0; k < first.length; k++) sum += first[k] * second[k];
      matrix[i][j] = matrix[j][i] = sum / first.length;
    }
  });
  return matrix;
}

/** The indices of the vectors, with those that are alike side by side.
 * @param {number[][]} vectors */
export function clusterOrder(vectors) {
  const likeness = correlations(vectors);
  const clusters = new Map(vectors.map((_, index) => [index, [index]]));
  /** @type {number[]} */
  const chain = [];
  while (clusters.size > 1) {
    if (chain.length === 0) chain.push([...clusters.keys()][0]);
    const last = chain[chain.length - 1];
    const previous = chain.at(-2);
    /* A tie goes to the previous cluster, or the chain could run in a circle. */
    let nearest = previous ?? -1;
    for (const other of clusters.keys()) {
      const closer = nearest < 0 || likeness[last][other] > likeness[last][nearest];
      if (other !== last && closer) nearest = other;
    }
    if (nearest !== previous) {
      chain.push(nearest);
      continue;
    }
    const [kept, joined] = [clusters.get(nearest) ?? [], clusters.get(last) ?? []];
    for (const other of clusters.keys()) {
      const sum = kept.length * likeness[nearest][other] + joined.length * likeness[last][other];
      likeness[nearest][other] = likeness[other][nearest] = sum / (kept.length + joined.length);
    }
    clusters.set(nearest, [...kept, ...joined]).delete(last);
    chain.length -= 2;
  }
  return [...clusters.values()].flat();
}
