import { isCancel, multiselect, select } from '@clack/prompts';
import { builtInCatalog } from '../../catalog/catalog.ts';
import { DEFAULT_PROFILE } from '../../catalog/select.ts';
import { detectTargets, layouts } from '../../harness/targets.ts';
import type { Request } from '../../install/choice.ts';
import type { Site } from '../../install/site.ts';
import { recordedChoice } from '../../setup/plan.ts';

/** Asks for what neither a flag nor `tack.toml` has settled. `undefined` when the user backs out. */
export async function guide(site: Site, request: Request): Promise<Request | undefined> {
  const recorded = recordedChoice(site);
  const answers = { ...request };
  if (!request.targets && !recorded.targets?.length) {
    const found = detectTargets(site);
    const targets = await multiselect({
      message: 'Which coding agents do you use?',
      options: [...found, ...layouts.filter((layout) => !found.includes(layout))].map((layout) => ({
        value: layout.name,
        label: layout.title,
        hint: found.includes(layout) ? 'found' : undefined,
      })),
      initialValues: found.map(({ name }) => name),
      required: false,
    });
    if (isCancel(targets)) return undefined;
    Object.assign(answers, { targets, detect: false });
  }
  if (!request.profile && !recorded.profile) {
    const profile = await select({
      message: 'Which profile?',
      options: Object.entries(builtInCatalog().profiles).map(([value, { description }]) => ({
        value,
        hint: description,
      })),
      initialValue: DEFAULT_PROFILE,
    });
    if (isCancel(profile)) return undefined;
    answers.profile = profile;
  }
  return answers;
}
