import { Option } from '@commander-js/extra-typings';
import { type Catalog, loadCatalog } from '../../catalog/catalog.ts';
import { KINDS } from '../../catalog/item.ts';
import type { Listing } from '../catalog/lists.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { bold } from '../style.ts';
import type { Terminal } from '../terminal.ts';

type Lists = typeof import('../catalog/lists.ts');

async function print(terminal: Terminal, make: (lists: Lists, catalog: Catalog) => Listing | Promise<Listing>) {
  const catalog = loadCatalog(terminal.host);
  for (const problem of catalog.problems) terminal.warn(problem);
  const { data, text } = await make(await import('../catalog/lists.ts'), catalog);
  terminal.result(data, () => text);
}

async function projectStacks({ host }: Terminal): Promise<string[]> {
  const { findSite } = await import('../../install/site.ts');
  const { recordedChoice } = await import('../../setup/plan.ts');
  const { detectStacks } = await import('../../catalog/stacks.ts');
  const site = findSite(host, 'project');
  return recordedChoice(site).stacks ?? detectStacks(host, site.root);
}

const subcommand = (name: string, summary: string, rest = '') =>
  tackCommand(name, { summary, example: `tack catalog ${name}${rest}` });

const profiles = subcommand('profiles', 'List the profiles, as they would be in this project').action((_, command) => {
  const terminal = terminalOf(command);
  return print(terminal, async (lists, catalog) => lists.listProfiles(catalog, await projectStacks(terminal)));
});

const groups = (['modules', 'stacks'] as const).map((what) =>
  subcommand(what, `List the ${what} and what each holds`).action((_, command) =>
    print(terminalOf(command), (lists, catalog) => lists.listGroups(catalog, what)),
  ),
);

const items = subcommand('items', 'List items, or those of one module, stack or profile', ' module:database')
  .argument('[group]', 'anything that `tack setup --with` takes')
  .addOption(new Option('--kind <kind>', 'only this kind of item').choices(KINDS))
  .action((group, { kind }, command) =>
    print(terminalOf(command), async (lists, catalog) => {
      const { resolveSelector } = await import('../../catalog/selectors.ts');
      const chosen = group === undefined ? undefined : new Set(resolveSelector(catalog, group));
      return lists.listItems(
        catalog.items.filter((item) => (chosen?.has(item) ?? true) && (kind ?? item.kind) === item.kind),
      );
    }),
  );

const components = subcommand('components', "List ECC's module and component names, and what each means here")
  .option('--family <name>', 'only baseline, capability, lang, framework, module, locale or a kind of item')
  .action(({ family }, command) =>
    print(terminalOf(command), (lists, catalog) => lists.listComponents(catalog, family)),
  );

const show = subcommand('show', 'The same as `tack show`', ' capability:database')
  .argument('<name>', 'an item, profile, module or component')
  .action(async (name, _, command) => (await import('../catalog/show.ts')).show(terminalOf(command), name));

const catalog = tackCommand('catalog', {
  group: 'Catalog',
  summary: 'Browse profiles, modules and items',
  example: 'tack catalog items module:database',
}).action((_, command) => {
  const terminal = terminalOf(command);
  return print(terminal, async (lists, all) => {
    const parts = {
      Profiles: lists.listProfiles(all, await projectStacks(terminal)),
      Modules: lists.listGroups(all, 'modules'),
    };
    const sections = Object.entries(parts).map(([title, { text }]) => `${bold(title)}\n${text.replace(/^/gm, '  ')}`);
    const next = '`tack catalog items [module]` lists items, and `tack consult "<need>"` searches them.';
    return {
      data: { ...parts.Profiles.data, ...parts.Modules.data, ...lists.listItems(all.items).data },
      text: [lists.tally(all.items), ...sections, next].join('\n\n'),
    };
  });
});
for (const child of [profiles, ...groups, items, components, show]) catalog.addCommand(child);

export default catalog;
