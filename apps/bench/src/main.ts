import { InputError } from '@roadweave/core';
import { Command } from 'commander';
import { addAveragingCommands } from './averaging/command.js';

const program = new Command('roadweave-bench').description('Measures roadweave, and fits its weights.');

addAveragingCommands(program);

await program.parseAsync().catch((error) => {
  if (error instanceof InputError) program.error(error.message, { exitCode: 2 });
  throw error;
});
