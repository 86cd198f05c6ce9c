/**
 * A rename in three parts, of which the middle holds the folders that differ: `{docker-4.5.5 → docker-4.6.0}/setup.py`.
 */
export function renameParts(oldPath: string, newPath: string): [head: string, braces: string, tail: string] {
  const [before, after] = [oldPath.split('/'), newPath.split('/')];
  const shareable = Math.min(before.length, after.length) - 1;
  let [head, tail] = [0, 0];
  while (head < shareable && before[head] === after[head]) head++;
  while (head + tail < shareable && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (segments: string[]) => segments.slice(head, segments.length - tail).join('/');
  return [
    [...after.slice(0, head), ''].join('/'),
    `{${middle(before)} → ${middle(after)}}`,
    ['', ...after.slice(after.length - tail)].join('/'),
  ];
}
