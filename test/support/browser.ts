import { chromium } from 'playwright-core';
import { requireProgram } from './programs.js';

/** The Chromium on PATH, headless and unable to resolve any host but this machine. The caller closes it. */
export async function launchBrowser() {
  const executablePath = requireProgram('chromium', {
    debian: 'chromium',
    aliases: ['chromium-browser', 'google-chrome'],
  });
  return chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  });
}
