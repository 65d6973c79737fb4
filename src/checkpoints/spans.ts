/** A stretch of time, both ends included. */
export interface Span {
  from: number;
  to: number;
  rank: number;
}

/**
 * Gives a function for the highest rank among the spans that cover a moment, or `-Infinity` if none does. It answers in
 * logarithmic time from a segment tree, whose leaves are the spans' ends and the gaps between them.
 */
export function highestRankAt(spans: readonly Span[]): (time: number) => number {
  const ends = Float64Array.from(spans.flatMap(({ from, to }) => [from, to])).sort();
  const leaves = 2 * ends.length + 1;
  const tree = new Float64Array(2 * leaves).fill(Number.NEGATIVE_INFINITY);
  const rankOf = (node: number) => tree[node] as number;
  const leafOf = (time: number) => {
    let low = 0;
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as number) < time) low = middle + 1;
      else high = middle;
    }
    return leaves + 2 * low + (ends[low] === time ? 1 : 0);
  };
  for (const { from, to, rank } of spans) {
    const raise = (node: number) => tree.fill(Math.max(rankOf(node), rank), node, node + 1);
    for (let left = leafOf(from), right = leafOf(to) + 1; left < right; left >>= 1, right >>= 1) {
      if (left & 1) raise(left++);
      if (right & 1) raise(--right);
    }
  }
  return (time) => {
    let highest = Number.NEGATIVE_INFINITY;
    for (let node = leafOf(time); node > 0; node >>= 1) highest = Math.max(highest, rankOf(node));
    return highest;
  };
}
