#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, InputError, messageOf } from '../support/errors.js';
import { EXIT } from './exit-codes.js';
import { createProgram } from './program.js';
import { printError } from './terminal.js';

// `provider-watch diff … | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
  process.exit();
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
