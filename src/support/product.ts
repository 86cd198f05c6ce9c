import { readFileSync } from 'node:fs';

/** The installed package's folder. This file is two levels below it, as source and as built code. */
export const PRODUCT_ROOT = new URL('../../', import.meta.url);

const manifest: { version: string } = JSON.parse(readFileSync(new URL('package.json', PRODUCT_ROOT), 'utf8'));

export const PRODUCT_VERSION = manifest.version;
