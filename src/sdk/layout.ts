/** Where the generator's output starts: the shallowest folder, with its final slash, that has a file of this name. */
export function rootOf(paths: readonly string[], landmark: string): string | null {
  const ending = `/${landmark}`;
  const isLandmark = (path: string) => (path === landmark || path.endsWith(ending)) && !path.includes('node_modules/');
  const depth = (path: string) => path.split('/').length;
  const [shallowest] = paths.filter(isLandmark).sort((a, b) => depth(a) - depth(b));
  return shallowest === undefined ? null : shallowest.slice(0, shallowest.lastIndexOf('/') + 1);
}

/** `apps/v1` for `apps/v1/deployment.py`, and `""` at the top. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The folders that hold the paths, at any depth. */
export function foldersOf(paths: readonly string[]): Set<string> {
  const folders = new Set(paths.map(folderOf));
  // A set's iterator also visits what is added on the way.
  for (const folder of folders) folders.add(folderOf(folder));
  return folders;
}
