/** The largest count from 0 to `most` that `fits`, or 0. It assumes that if a count fits, so does any lower. */
export function largestFitting(most: number, fits: (count: number) => boolean): number {
  if (fits(most)) return most;
  let [low, high] = [0, most - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
