// The project's own tasks, such as `make reset` and `npm run db:reset`.
import type { Scene } from '../../safety/guard/types.ts';
import type { Command } from '../../safety/shell/index.ts';
import { touchedFiles } from '../../safety/shell/touched-files.ts';
import type { Conversation } from './conversation.ts';
import { mayAllGo } from './files.ts';

const RUNNER = /^(?:g?make|just|npm|pnpm|yarn|bun)$/;

/** Whether a command is a task that the user has typed for the agent to run, or is part of one. */
export function isTypedTask(command: Command, { commands }: Scene, { orders }: Conversation): boolean {
  const task = commands.slice(0, commands.indexOf(command) + 1).findLast(({ script }) => script === undefined);
  if (!task || !RUNNER.test(task.name)) return false;
  return orders.spellsOut([task.name, ...task.args.filter((arg) => !/^(?:-s|--silent)$/.test(arg))].join(' '));
}

/** A task that is stopped for its name alone, and that is seen to work on a database file which may go. */
export async function resetsSpareFile(command: Command, { commands, host }: Scene, talk: Conversation) {
  const after = commands.slice(commands.indexOf(command) + 1);
  const end = after.findIndex(({ script }) => script === undefined);
  const files = touchedFiles(end < 0 ? after : after.slice(0, end), host)
    .filter(({ action, path }) => action === 'delete' && /\.(?:db|sqlite3?|duckdb)$/.test(path))
    .map(({ path }) => path);
  return RUNNER.test(command.name) && (await mayAllGo(files, talk));
}
