import { textOrNothing } from '../program/files.js';
import type { RepositoryCode } from '../program/repository-code.js';

/** Go is not parsed. A module counts as imported if the project's files, or those outside every project, spell its path. */
export function goImportsOf({ files, projects }: RepositoryCode, path: string): (module: string) => boolean {
  let texts: string[] | undefined;
  return (module) => {
    texts ??= [...new Set([...projects.filesBelow(path), ...(projects.around('.') ? [] : projects.filesBelow('.'))])]
      .filter((file) => file.endsWith('.go'))
      .map((file) => textOrNothing(files, file));
    return texts.some((text) => text.includes(`"${module}/`) || text.includes(`"${module}"`));
  };
}
