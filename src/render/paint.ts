import type { Tone } from './tone.js';

// SGR parameters. `util.styleText` would decide for itself, differently in each Node version, whether to colour.
const STYLES = {
  bold: '1',
  dim: '2',
  added: '32',
  removed: '31',
  alarm: '1;97;41',
  danger: '1;31',
  unsure: '1;35',
  caution: '1;33',
  calm: '1;32',
  neutral: '1;36',
} satisfies Record<Tone, string> & Record<string, string>;

export type Paint = (style: keyof typeof STYLES, text: string) => string;

export function painter(colour: boolean): Paint {
  return (style, text) => (colour && text ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
}
