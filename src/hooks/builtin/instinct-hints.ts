import path from 'node:path';
import { realTarget } from '../../base/files.ts';
import { toPosix } from '../../base/paths.ts';
import * as is from '../../base/shape.ts';
import { changedPaths } from '../../harness/file-changes.ts';
import { HINT_HOOK, OBSERVER_MARK } from '../../learn/hook-ids.ts';
import { readWatchList } from '../../learn/watch-list.ts';
import { defineHook } from '../hook.ts';

const EDITED = `${HINT_HOOK}:edited`;

export default defineHook({
  id: HINT_HOOK,
  summary: 'Speaks up once before a known failure is repeated or a partner file is forgotten',
  offByEnvironment: (env) => (env[OBSERVER_MARK] ? OBSERVER_MARK : undefined),
  levels: ['standard', 'strict'],
  events: ['before-tool', 'after-tool', 'stop'],
  tools: ['shell', 'edit'],
  canWait: () => true,
  run(event, context) {
    const { host, config, state } = context;
    const list = readWatchList(host, config.project);
    if (!list) return undefined;
    const hints = () => import('../../learn/hints.ts');
    const forgotten = () => {
      const edited = state.get(EDITED, is.strings);
      return edited && hints().then(({ pairHint }) => pairHint(list.pairs, edited, context));
    };
    if (event.kind === 'stop') return forgotten();
    const { call } = event;
    const outcome = event.kind === 'after-tool' ? event.result.outcome : undefined;
    if (call.kind === 'edit') {
      if (!outcome || outcome === 'failure' || list.pairs.length === 0) return undefined;
      const watched = changedPaths(call.changes)
        .map((file) => toPosix(path.relative(config.project.root, realTarget(file))))
        .filter((file) => list.pairs.some(({ cue }) => cue.file === file || cue.partner === file));
      if (watched.length > 0) state.set(EDITED, [...new Set([...(state.get(EDITED, is.strings) ?? []), ...watched])]);
      return undefined;
    }
    if (!outcome && /\bgit (?:-\S+ (?:\S+ )?)*commit\b/.test(call.command)) return forgotten();
    const fixes = list.fixes.filter(
      ({ cue, afterFailure }) =>
        (afterFailure ? outcome === 'failure' : !outcome) &&
        cue.fails.words.every((word) => call.command.includes(word)),
    );
    return fixes.length > 0
      ? hints().then(({ fixHint }) => fixHint(fixes, call, outcome !== undefined, context))
      : undefined;
  },
});
