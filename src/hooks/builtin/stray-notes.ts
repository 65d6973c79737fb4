import fs from 'node:fs';
import path from 'node:path';
import { isInside, toPosix } from '../../base/paths.ts';
import * as is from '../../base/shape.ts';
import { defineHook } from '../hook.ts';

const WORDS = 'notes?|todo|scratch(?:pad)?|temp|tmp|draft|brainstorm|spike|debug|wip|summary|findings|progress|report';
const NOTES = new RegExp(String.raw`^(?:[\w-]*[_-])?(?:${WORDS})(?:[_-]?\d+)?\.(?:md|txt)$`, 'i');
const EXPECTED =
  /(?:^|\/)(?:\.[^/]+|docs?|content|posts|notes|skills|commands|templates|fixtures|tests?)\/|release[_-]notes/i;

export default defineHook({
  id: 'stray-notes',
  summary: 'Points out a new notes or summary file outside the docs',
  eccIds: ['pre:write:doc-file-warning'],
  levels: ['standard', 'strict'],
  events: ['before-tool'],
  tools: ['edit'],
  run({ call }, { config, state }) {
    const { root } = config.project;
    for (const { action, path: file } of call.changes) {
      const name = path.basename(file);
      // A lower-case text file is more often data than an agent's notes.
      if (action !== 'write' || !NOTES.test(name) || /^[^A-Z]*\.txt$/.test(name) || !isInside(root, file)) continue;
      const shown = toPosix(path.relative(root, file));
      const said = state.get('stray-notes', is.strings) ?? [];
      if (EXPECTED.test(shown) || said.includes(shown) || said.length >= 3 || fs.existsSync(file)) continue;
      state.set('stray-notes', [...said, shown]);
      return {
        context: `${shown} looks like working notes. Unless the user asked for this file, put what matters in your reply or the existing docs, and remove it before you finish.`,
      };
    }
    return undefined;
  },
});
