import { Argument, Option } from '@commander-js/extra-typings';
import { tackCommand, terminalOf } from '../command.ts';

export default tackCommand('migrate', {
  group: 'Install',
  summary: "Bring over ECC's memories, instincts, summaries, rules and selection",
  example: 'tack migrate ecc --dry-run',
  changes: true,
})
  .addArgument(new Argument('<from>', 'the tool to move from').choices(['ecc']))
  .option('--retire-hooks', "take ECC's hooks out of the harnesses' settings and switch its plugin off")
  .option(
    '--retire-files',
    'move the files that ECC installed, and you have not edited, to a backup folder; implies --retire-hooks',
  )
  .option('--no-setup', 'copy the data only, and install nothing')
  .option('--trust-harness', 'as for `tack setup`')
  .addOption(
    new Option('--restore', "put ECC's retired hooks and files back").conflicts(['retireHooks', 'retireFiles']),
  )
  .action(async (_, flags, command) => (await import('../migrate/ecc.ts')).migrateEcc(terminalOf(command), flags));
