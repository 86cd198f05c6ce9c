/** The lowest version that an npm range or a PEP 440 specifier accepts, as numbers; none if it has no lower bound. */
export function floorOf(range: string): number[] {
  const floors = range.split(/\|+/).map((alternative) => {
    // Each version with the sign that excludes it, if any: `>=3.9`, `<4`, `!=3.12.1`. A marker or a range's end is cut off.
    const bounds = [...alternative.replace(/;.*| - .*/, '').matchAll(/(?:([<!])=? ?v?)?(\d+(?:\.\d+)*)[\w.+-]*/g)];
    const lower = bounds
      .filter(([, excluding]) => !excluding)
      .map(([, , numbers = '']) => numbers.split('.').map(Number));
    return lower.sort(compareNumbers).at(-1) ?? [];
  });
  return floors.sort(compareNumbers)[0] ?? [];
}

export function compareNumbers(a: number[], b: number[]): number {
  return [0, 1, 2].map((place) => (a[place] ?? 0) - (b[place] ?? 0)).find((difference) => difference !== 0) ?? 0;
}
