import { displayPath, resolvePath } from '../../base/paths.ts';
import { count, shellWord } from '../../base/words.ts';
import type { Export } from '../../setup/export/export.ts';
import { list, terminalOf } from '../command.ts';
import { itemsCommand, requestFrom, scopeOption } from '../install/options.ts';

export default itemsCommand('export', {
  group: 'Install',
  summary: 'Build your selection as a plugin, an extension and an Agent Plugins package',
  example: 'tack export --format claude-plugin --profile core --out ../our-plugin --yes',
  changes: true,
})
  .option('--format <names>', 'claude-plugin, gemini-extension or agent-plugins (default: all)', list)
  .option('--output, --out <folder>', 'gets one folder for each format', 'tack-export')
  .option('--name <name>', "the packages' name", 'tackroom')
  .option('--package-version <version>', "the packages' version (default: tackroom's)")
  .addOption(scopeOption("start from this project's selection (default), or your user-wide one"))
  .action(async (flags, command) => {
    const terminal = terminalOf(command);
    const { itemId } = await import('../../catalog/item.ts');
    const { planExport, runExport } = await import('../../setup/export/export.ts');
    const { findSite } = await import('../../install/site.ts');
    const { carryOut } = await import('../install/carry-out.ts');
    const { host } = terminal;
    const site = findSite(host, flags.scope ?? 'project');
    const { name, format: formats, packageVersion: version } = flags;
    const options = { ...requestFrom(flags), formats, name, version, out: resolvePath(host, flags.out) };
    const described = (done: Export) => ({
      ...done,
      heading: `${count(done.selection.items.length, 'item')} for ${displayPath(host, options.out)}`,
      data: {
        items: done.selection.items.map(itemId),
        packages: done.packages.map(({ format, folder }) => ({ format: format.name, folder })),
      },
    });
    await carryOut(terminal, {
      preview: async () => described(await planExport(site, options)),
      apply: async () => described(await runExport(site, options)),
      finish: async ({ packages }) =>
        packages.map(
          ({ format, folder }) => `To use the ${format.title}: ${format.howToInstall(shellWord(folder), name)}`,
        ),
    });
  });
