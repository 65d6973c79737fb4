import fs from 'node:fs';
import path from 'node:path';
import type { Scope } from '../base/config/config.ts';
import { readText, writeAtomic } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { parseJson, peekJson, valueAt } from '../base/json.ts';
import { isRecord } from '../base/schema.ts';
import { json } from '../install/formats/json.ts';
import { backUp } from './backup.ts';
import { settingsFiles } from './places.ts';
import type { Move } from './step.ts';

const PLUGIN = /^(?:ecc|everything-claude-code)@/;
/** Scripts that only ECC has. A hook that merely lies in a `scripts/hooks` folder may be the user's own. */
const SCRIPTS =
  /plugin-hook-bootstrap\.js|run-with-flags(?:-shell)?\.(?:js|sh)|(?:pre|post)-bash-dispatcher\.js|session-start-bootstrap\.js|continuous-learning(?:-v2)?\/(?:hooks\/observe|evaluate-session)\.sh|\/(?:everything-claude-code|ecc-universal)\/scripts\//;

/** ECC's hooks in one settings file. */
export interface Registered {
  scope: Scope;
  root: string;
  target: string;
  file: string;
  hooks: { event: string; command: string }[];
  /** Its plugin, switched on. That brings hooks of its own. */
  plugins: string[];
}

export function findHooks(where: Pick<Move, 'host' | 'project'>): Registered[] {
  return settingsFiles(where).flatMap((place) => {
    const { hooks, plugins } = eccsIn(peekJson(place.file), place.file);
    return hooks.length + plugins.length > 0 ? { ...place, hooks, plugins } : [];
  });
}

function eccsIn(settings: unknown, file: string): Pick<Registered, 'hooks' | 'plugins'> {
  const entriesAt = (key: string) => {
    const table = valueAt(settings, [key]);
    return Object.entries(isRecord(table) ? table : {});
  };
  const hooks = entriesAt('hooks').flatMap(([event, groups]) =>
    [groups]
      .flat()
      .flatMap((group) => valueAt(group, ['hooks']) ?? group)
      .map((hook) => ({ event, command: String(valueAt(hook, ['command'])) }))
      .filter(({ command }) => SCRIPTS.test(command) || isAdapter(command, file)),
  );
  return { hooks, plugins: entriesAt('enabledPlugins').flatMap(([id, isOn]) => (isOn && PLUGIN.test(id) ? id : [])) };
}

/** ECC's Cursor hooks have everyday names, so each is known by what it loads. */
function isAdapter(command: string, file: string): boolean {
  const name = /^node \.cursor\/(hooks\/[\w-]+\.js)$/.exec(command)?.[1];
  const read = (script: string) => readText(path.join(path.dirname(file), script)) ?? '';
  return (
    name !== undefined &&
    /require\('\.\/adapter'\)/.test(read(name)) &&
    read('hooks/adapter.js').includes('ECC_HOOK_PROFILE')
  );
}

const spotOf = ({ event, command }: Registered['hooks'][number]) => ({
  at: ['hooks', event],
  marker: command,
  sharedList: 'hooks',
});

/** The editor of JSON takes no byte order mark, and the file keeps its own. */
const edited = (text: string, edit: (text: string) => string) =>
  text.startsWith('\uFEFF') ? `\uFEFF${edit(text.slice(1))}` : edit(text);

/** Takes the entries out and switches the plugin off, changing nothing else in the file. */
export function retireHooks(move: Move, { file, root, hooks, plugins }: Registered): void {
  const left = edited(fs.readFileSync(file, 'utf8'), (original) => {
    let text = original;
    for (const spot of hooks.map(spotOf))
      if (json.read(text, spot, file) !== undefined) text = json.remove(text, spot, file, '{"hooks":{}}');
    for (const id of plugins) text = json.write(text, { at: ['enabledPlugins', id] }, false, file);
    return text;
  });
  backUp(move.host, [{ file, root, left: sha256(left) }]);
  writeAtomic(file, left);
}

/** Today's settings, with the hooks and plugin of ECC's that the original had. */
export function withHooksOf(original: string, present: string, file: string): string {
  const { hooks, plugins } = eccsIn(parseJson(original, file), file);
  return edited(present, (today) => {
    let text = today;
    for (const spot of hooks.map(spotOf))
      if (json.read(text, spot, file) === undefined)
        text = json.write(text, spot, json.read(original, spot, file), file);
    for (const id of plugins) text = json.write(text, { at: ['enabledPlugins', id] }, true, file);
    return text;
  });
}
