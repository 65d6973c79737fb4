import { tackCommand, terminalOf } from '../command.ts';

export default [
  tackCommand('repair', {
    summary: 'Rebuild a damaged database of runs or tasks from what can still be read. The damaged file is kept',
    example: 'tack daemon repair --dry-run',
    changes: true,
  }).action(async (_flags, command) => (await import('./upkeep.ts')).repair(terminalOf(command))),
];
