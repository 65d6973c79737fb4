import path from 'node:path';
import { listFolder, readText } from '../../base/files.ts';
import { agentPrompt } from '../../catalog/content.ts';
import { type ItemOf, itemId } from '../../catalog/item.ts';
import { listingLine } from '../../catalog/select.ts';
import { noteFor, type Output } from './output.ts';
import { renderAsSkills } from './skills.ts';

export function renderAgents(output: Output, agents: ItemOf<'agent'>[]): void {
  const theirs = new Map<string, Map<string, string>>();
  for (const agent of agents) {
    const definition = { ...agent, prompt: agentPrompt(agent) };
    for (const { layout, slots } of output.targets) {
      const generated = slots.agent?.(definition);
      if (!generated) continue;
      const folder = path.dirname(generated.file);
      if (!theirs.has(folder)) theirs.set(folder, usersAgents(output, folder));
      const original = agent.importedFrom && path.join(output.place.root, agent.importedFrom);
      if (original && path.dirname(original) === folder && output.exists(original)) continue;
      const namesake = theirs.get(folder)?.get(agent.name);
      if (namesake) {
        output.note(
          'clash',
          `${output.shown(namesake)} is yours, so our agent ${agent.name} is not installed beside it.`,
        );
        continue;
      }
      output.files.push(generated);
      output.alwaysOn.push({ target: layout.name, item: itemId(agent), text: listingLine(agent) });
    }
  }
  const lacking = output.targets.filter(({ slots }) => !slots.agent);
  renderAsSkills(output, agents, lacking);
  if (agents.length > 0) noteFor(output, lacking, 'agents are installed as skills.');
}

/** Harnesses go by the name inside an agent's file, whatever the file is called. */
function usersAgents(output: Output, folder: string): Map<string, string> {
  const files = listFolder(folder)
    .filter((entry) => /\.(md|toml)$/i.test(entry.name) && !entry.isDirectory())
    .map((entry) => path.join(folder, entry.name))
    .filter((file) => !output.ownsFile(file));
  const nameIn = (file: string) =>
    readText(file)?.match(/^name\s*[:=]\s*["']?([\w-]+)/m)?.[1] ?? path.basename(file).replace(/\..*/, '');
  return new Map(files.map((file) => [nameIn(file).toLowerCase(), file]));
}
