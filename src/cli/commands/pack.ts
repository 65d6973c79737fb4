import path from 'node:path';
import { loadConfig } from '../../base/config/config.ts';
import { TackError } from '../../base/errors.ts';
import { tackCommand, terminalOf } from '../command.ts';

const list = tackCommand('list', {
  summary: "List the packs, or one pack's items and findings",
  example: 'tack pack list',
})
  .alias('show')
  .argument('[pack]', 'the pack to show in full')
  .action(async (name, _, command) => (await import('../packs/list.ts')).listPacks(terminalOf(command), name));

const root = tackCommand('root', {
  summary: "Print the folder of a pack's own files",
  example: 'tack pack root ecc-universal',
})
  .argument('<pack>', "the pack's name")
  .action(async (name, _, command) => {
    const terminal = terminalOf(command);
    const { packsInReach } = await import('../../packs/run.ts');
    const pack = packsInReach(terminal.host, loadConfig(terminal.host)).find((candidate) => candidate.name === name);
    if (!pack) throw new TackError(`There is no pack called "${name}" here.`, { hint: '`tack pack list` names them.' });
    const folder = path.join(pack.folder, 'source');
    terminal.result({ root: folder }, () => folder);
  });

const serve = tackCommand('serve', {
  summary: "Start a pack's MCP server that you have consented to; harnesses run this",
  example: 'tack pack serve my-pack my-server',
})
  .argument('<pack>', "the pack's name")
  .argument('<server>', "the server's name")
  .action(async (pack, server, _, command) => {
    const { servePack } = await import('../../packs/run.ts');
    process.exitCode = await servePack(terminalOf(command).host, pack, server);
  });

export default tackCommand('pack', {
  group: 'Catalog',
  summary: 'Look into the packs you have added',
  example: 'tack pack list',
})
  .addCommand(list, { isDefault: true })
  .addCommand(root)
  .addCommand(serve);
