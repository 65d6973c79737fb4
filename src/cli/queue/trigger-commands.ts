import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { nounOf, type Trigger } from '../../queue/triggers/model.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { whole } from '../values.ts';

const actions = () => import('./trigger-actions.ts');

/** Gives `tack cron` or `tack route` the subcommands that the two share. */
export function addTriggerCommands(parent: CommandUnknownOpts, kind: Trigger['kind']): void {
  const noun = nounOf(kind);
  const named = (verb: string, summary: string, changes: boolean) =>
    tackCommand(verb, { summary, example: `tack ${kind} ${verb} review`, changes }).argument('<name>', `the ${noun}`);
  const simple = {
    show: `Show a ${noun} and all that it may do`,
    pause: `Stop a ${noun} from adding tasks`,
    resume: `Let a paused ${noun} go on`,
    approve: `Start a ${noun} that an agent proposed`,
    remove: `Remove a ${noun} and its history`,
  };
  const list = tackCommand('list', { summary: `List the ${noun}s (the default)`, example: `tack ${kind} list` }).action(
    async (_flags, command) => (await actions()).list(terminalOf(command), kind),
  );
  const history = named('history', `Show what a ${noun} started, and what it passed over and why`, false)
    .option('-n, --limit <count>', 'how many', whole(1, 1000), 20)
    .action(async (name, { limit }, command) => (await actions()).history(terminalOf(command), kind, name, limit));
  parent.addCommand(list, { isDefault: true }).addCommand(history);
  for (const verb of Object.keys(simple) as (keyof typeof simple)[]) {
    parent.addCommand(
      named(verb, simple[verb], verb !== 'show').action(async (name, _flags, command) =>
        (await actions())[verb](terminalOf(command), kind, name),
      ),
    );
  }
}
