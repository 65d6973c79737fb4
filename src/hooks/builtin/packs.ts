import type { Config } from '../../base/config/config.ts';
import { defineHook, LEVELS, USER_EVENTS } from '../hook.ts';

const picksHooks = ({ files }: Config) =>
  JSON.stringify([files.project.tables.packs, files.user.tables.packs]).includes('"hooks"');

export default defineHook({
  id: 'packs',
  summary: "Runs the packs' own hooks that you have consented to",
  levels: LEVELS,
  events: USER_EVENTS,
  canWait: (_, { config }) => !picksHooks(config),
  run(event, context) {
    if (!picksHooks(context.config)) return undefined;
    return import('../../packs/run.ts').then(({ runPackHooks }) => runPackHooks(event, context));
  },
});
