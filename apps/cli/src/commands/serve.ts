import { defineServeCommand } from '@roadweave/server';
import type { Command } from 'commander';

export function addServeCommand(program: Command): void {
  defineServeCommand(program.command('serve'));
}
