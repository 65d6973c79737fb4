import { readText } from '../base/files.ts';
import type { Finding } from '../base/finding.ts';
import { findDialect } from '../harness/dialect.ts';
import type { RegisteredEvent, Slots } from '../harness/layout.ts';
import { FORMATS } from '../install/formats/index.ts';
import { eventsToRegister, hookEntries, notPlainJson, unreadableFor } from '../install/render/hooks.ts';
import type { Target } from '../install/render/output.ts';
import type { Site } from '../install/site.ts';
import type { Setup } from './plan.ts';
import { probeHook } from './probe.ts';

export const repair = ({ scope }: Site) => `Run \`tack repair${scope === 'user' ? ' --scope user' : ''}\`.`;

/** Finds the guard's entry in the harness's own file, and runs it as it stands there. */
export async function checkHooks(setup: Setup, { layout, slots }: Target, dirty: string): Promise<Finding[]> {
  const { site } = setup.plan;
  const { shown } = setup.output;
  const { hooks, denyPatterns } = slots;
  const dialect = findDialect(layout.name);
  const finding = (status: Finding['status'], message: string, fix?: string): Finding[] => [
    { status, subject: layout.name, message, fix },
  ];
  const home = (hooks ?? denyPatterns?.[0])?.file;
  if (!home || !setup.selection.hooks) return finding('warning', 'No hooks are installed, so nothing guards commands.');
  if (setup.withheld.includes(home)) {
    const message = `Nothing guards ${layout.title} yet: it takes guards only from ${shown(home)}.`;
    return finding('action', message, 'Run `tack setup --allow-home`.');
  }
  const guard = eventsToRegister(layout, site.host.platform).find(({ kind }) => kind === 'before-tool');
  if (!hooks || !dialect || !guard) {
    return finding('unconfirmed', `${layout.title} has no hooks. The patterns in ${shown(home)} could not be tried.`);
  }
  const unreadable = unreadableFor(setup.output, hooks);
  if (unreadable) return finding('error', `${layout.title} runs no hooks: ${unreadable}.`, 'Save it without one.');
  const flaw = hooks.plainJson && notPlainJson(setup.output, hooks.file);
  const file = flaw ? hooks.plainJson?.spare : hooks.file;
  if (!file) {
    return finding('error', `${layout.title} runs no hooks: ${flaw}.`, 'Make that file plain JSON, without comments.');
  }
  const switchedOff = hooks.switchedOff?.();
  if (switchedOff) return finding('error', `${layout.title} runs no hooks: ${switchedOff}.`, 'Remove that setting.');

  const registered = registeredLines({ ...hooks, file }, guard);
  if (registered.length === 0) return finding('error', `Our hook is not in ${shown(file)}.`, repair(site));
  // A line that differs from ours may have come with the repository, and is not ours to run.
  if (registered.some((line) => line !== guard.command)) {
    return finding(
      'unconfirmed',
      `Our hook in ${shown(file)} was edited, so it was not run.`,
      'Run `tack repair --force`.',
    );
  }
  const cwd = site.scope === 'project' ? site.root : site.host.cwd;
  return [await probeHook(site.host, { dialect, argv: [...hooks.shell, guard.command], cwd }, dirty)];
}

function registeredLines(hooks: NonNullable<Slots['hooks']>, guard: RegisteredEvent): string[] {
  const text = readText(hooks.file) ?? '';
  const setting = hookEntries(hooks, [guard]).settings.find(({ marker }) => marker);
  // A plugin holds the command as a string in its code.
  if (!setting) return text.includes(JSON.stringify(guard.command)) ? [guard.command] : [];
  const entry = FORMATS[setting.format].read(text, setting, hooks.file);
  return stringsIn(entry).filter((line) => line.includes(guard.command));
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
