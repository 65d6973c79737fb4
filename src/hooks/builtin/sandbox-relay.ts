import { treeTop } from '../../base/project.ts';
import { defineHook, LEVELS } from '../hook.ts';

export default defineHook({
  id: 'sandbox-relay',
  summary: "Lets tack's flow, verify, canvas and memory commands keep their records from inside a sandbox",
  levels: LEVELS,
  events: ['before-tool'],
  tools: ['shell'],
  async run({ call }, { host, config: { project } }) {
    if (!/\btack(?:room|\.cjs)?["']?\s+(?:--.{1,300}?\s)?(?:flow|verify|canvas|memory)\b/.test(call.command))
      return undefined;
    (await import('../../relay/listener.ts')).listen(host, treeTop(project));
    return undefined;
  },
});
