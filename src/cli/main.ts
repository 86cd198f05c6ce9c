#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, InputError, messageOf } from '../support/errors.js';
import { EXIT } from './exit-codes.js';
import { createProgram } from './program.js';
import { printError } from './terminal.js';

// A reader may close the pipe early, as `head` does. Whoever was writing finds out, and the rest carries on.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  } else {
    printError(messageOf(error));
    if (process.env.PROVIDER_WATCH_LOG_LEVEL === 'debug' && error instanceof Error) printError(error.stack ?? '');
    process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.unfinished;
  }
}
