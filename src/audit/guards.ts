import path from 'node:path';
import { readText } from '../base/files.ts';
import type { Host } from '../base/host.ts';
import type { Layout } from '../harness/layout.ts';
import { installedSites } from '../install/site.ts';
import { CREDENTIAL_FILE } from '../scan/places.ts';
import { checkHooks } from '../setup/check-hooks.ts';
import { guarded } from '../setup/doctor.ts';
import { hookCommandsOf, planSetup } from '../setup/plan.ts';
import { withDirtyRepository } from '../setup/probe.ts';
import { type Check, check, type Subject } from './check.ts';

/** Our hooks as they really stand. */
export interface OwnHooks {
  /** Harnesses whose registered hook refused a destructive command just now, and that will run it. */
  proven: Set<string>;
  /** Ids of the hooks that are switched on and may run here. */
  on: Set<string>;
  trusted: boolean;
}

export async function probeOwnHooks(host: Host): Promise<OwnHooks> {
  const proven = new Set<string>();
  for (const site of installedSites(host)) {
    await guarded(site.scope, async () => {
      const setup = await planSetup(site);
      await withDirtyRepository(host, async (dirty) => {
        for (const target of setup.output.targets) {
          const { layout } = target;
          if ((await checkHooks(setup, target, dirty)).some(({ status }) => status !== 'ok')) continue;
          const consent = (await layout.trust?.check(site, hookCommandsOf(setup, layout))) ?? [];
          if (!consent.some(({ status }) => status === 'action' || status === 'error')) proven.add(layout.name);
        }
      });
      return [];
    });
  }
  const { switches, config } = await (await import('../hooks/settings.ts')).loadSettings(host);
  const on = new Set(proven.size > 0 ? switches.flatMap(({ hook, on }) => (on ? hook.id : [])) : []);
  return { proven, on, trusted: config.accepted !== undefined };
}

/** Another tool's hooks at one moment: each command line, with the text of the scripts that it names. */
export function otherHooks({ scan }: Subject, when: string): { file: string; text: string; isRead: boolean }[] {
  const isOff = scan.facts.some((fact) => fact.kind === 'switch' && fact.effect === 'guards-off');
  return scan.facts.flatMap((fact) => {
    if (isOff || fact.kind !== 'command' || fact.when !== when || /\btack\b/.test(fact.line)) return [];
    const isNamed = (file: string) => fact.line.includes(path.basename(file));
    if (scan.unread.some(({ file }) => isNamed(file))) return [];
    const scripts = scan.read.filter(isNamed).map((file) => readText(path.join(scan.root, file)));
    return { file: fact.file, text: [fact.line, ...scripts].join('\n'), isRead: scripts.length > 0 };
  });
}

const REFUSES = /exit\W{1,2}2\b|exitCode = 2|["'](?:deny|block)\\?["']/;

export function checkGuards(subject: Subject, own: OwnHooks): Check[] {
  const { place, harnesses, scan } = subject;
  const others = otherHooks(subject, 'before-tool');
  const denied = scan.facts.flatMap((fact) => (fact.kind === 'deny' ? fact : []));
  const cover = (layout: Layout) => {
    const { hooks, denyPatterns } = layout.slots(place);
    const home = path.dirname(path.relative(place.root, (hooks ?? denyPatterns?.[0])?.file ?? place.root));
    const isHere = ({ file }: { file: string }) => path.dirname(file) === home;
    const theirs = others.filter(isHere);
    if (own.proven.has(layout.name) || theirs.some(({ text }) => REFUSES.test(text))) return 1;
    // Patterns are easy to walk around, and a program that is not in the repository cannot be read.
    const isPartial =
      theirs.some(({ text, isRead }) => !isRead && /guard|safe|secur|polic/i.test(text)) ||
      denied.some((fact) => isHere(fact) && /\brm\b|git /.test(fact.pattern));
    return isPartial ? 0.5 : 0;
  };
  const covers = harnesses.map((layout) => ({ layout, share: cover(layout) }));
  const open = covers
    .filter(({ share }) => share < 1)
    .map(({ layout }) => layout.title)
    .join(', ');
  const keepsSecrets =
    own.on.has('secret-guard') ||
    denied.some(({ pattern }) => CREDENTIAL_FILE.test(pattern)) ||
    others.some(({ text }) => REFUSES.test(text) && text.includes('.env'));
  const hasSandbox = scan.facts.some(({ kind }) => kind === 'sandbox');
  return [
    check(
      'guards',
      'command-guard',
      14,
      covers.reduce((sum, { share }) => sum + share / covers.length, 1e-9),
      harnesses.length === 0
        ? 'No harness is configured here'
        : open
          ? `No working hook can refuse a command in ${open}`
          : 'A hook can refuse commands in every harness',
      installedSites(place.host).length > 0
        ? 'Get the guard working in each harness: `tack doctor` says what is in the way.'
        : 'Add a hook that refuses destructive commands, as `tack setup` does.',
    ),
    check(
      'guards',
      'secrets',
      4,
      keepsSecrets,
      keepsSecrets ? 'Credential files are protected' : 'Nothing keeps an agent from reading credential files',
      'Deny reads of `.env` and key files, by a deny rule or a hook.',
    ),
    check(
      'guards',
      'sandbox',
      2,
      hasSandbox,
      hasSandbox ? 'A sandbox is on' : 'The project turns no sandbox on',
      "Turn on your harness's sandbox in the project's settings.",
    ),
  ];
}
