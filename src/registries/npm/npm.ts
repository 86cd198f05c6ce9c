import { createFetcher } from '../../support/http/fetcher.js';
import { fetchListing, openFile } from '../documents.js';
import type { Registry } from '../registry.js';
import { readNpmSettings } from './npmrc.js';
import { parsePackument } from './packument.js';
import { searchNpm } from './search.js';

const REMEDY = 'Put a valid token in .npmrc (//HOST/:_authToken=…), or a user and password in registries.npm.url.';

export function createNpmRegistry(configuredUrl: string | undefined): Registry {
  const { network, endpointFor } = readNpmSettings(configuredUrl);
  const fetcher = createFetcher(network, REMEDY);
  return {
    name: 'npm',
    urlFor: (name) => endpointFor(name).base.href,
    async list(name, cursor) {
      const { base, authorize } = endpointFor(name);
      // npm's own spelling, which every mirror accepts: `@pulumi%2faws`.
      const url = new URL(`${base}${encodeURIComponent(name).replace(/^%40/, '@').replace('%2F', '%2f')}`);
      // The abbreviated form is smaller, but lacks the publish times that tell a late listing from a new release.
      return fetchListing(fetcher, { url, authorize, accept: 'application/json' }, cursor, (bytes, reply) =>
        parsePackument(name, base, bytes, reply),
      );
    },
    search: async (pattern, signal) => searchNpm(fetcher, endpointFor(pattern), pattern, signal),
    open: async (name, file) => openFile(fetcher, file, endpointFor(name).authorize),
  };
}
