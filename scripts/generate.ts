// Writes the committed files that are derived from the source. Tests fail while one of them is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { editorSchema } from '../src/config/json-schema.js';
import { withRuleTables } from './rules-page.js';

const schema = new URL('../config/provider-watch.schema.json', import.meta.url);
writeFileSync(schema, `${JSON.stringify(editorSchema(), null, 2)}\n`);

const rulesPage = new URL('../docs/rules.md', import.meta.url);
writeFileSync(rulesPage, withRuleTables(readFileSync(rulesPage, 'utf8')));
