import { writeFileSync } from 'node:fs';
import { editorSchema } from '../src/config/json-schema.js';

writeFileSync(
  new URL('../config/provider-watch.schema.json', import.meta.url),
  `${JSON.stringify(editorSchema(), null, 2)}\n`,
);
