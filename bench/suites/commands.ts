import { livedIn } from '../commands/lived-in.ts';
import { interleave, succeeded } from '../measure.ts';

export const EVERYDAY = [
  ['--help'],
  ['hooks'],
  ['log'],
  ['explain', 'git push --force-with-lease && rm -r build'],
  ['diff'],
  ['diff', '--list'],
  ['undo', '--dry-run'],
  ['consult', 'flaky browser tests'],
  ['show', 'postgres'],
  ['list-installed'],
  ['memory', 'search', 'how do we retry failed requests'],
  ['memory', 'list'],
  ['sessions'],
  ['instincts'],
  ['flow', 'status'],
  ['runs'],
  ['runs', 'show', 'p0000042'],
  ['cost'],
  ['task', 'list'],
  ['cron', 'list'],
  ['daemon', 'status'],
];
/** These go through every installed file, or run other programs. */
const THOROUGH = [['sync', '--check'], ['setup', '--yes'], ['doctor'], ['budget'], ['scan'], ['verify']];

export default async function commands() {
  const boxes = [livedIn(1), livedIn(10)];
  try {
    console.log('\n| As a multiple of bare Node | Usual size | Ten times that |\n| --- | --- | --- |');
    for (const args of [...EVERYDAY, ...THOROUGH]) {
      const [usual, large] = boxes.map((box) => () => succeeded(box.tack(args)));
      const bare = () => succeeded(boxes[0].run(process.execPath, [boxes[0].path('~/empty.cjs')]));
      boxes[0].write({ '~/empty.cjs': '' });
      const ms = await interleave({ bare, usual, large });
      const cells = [ms.usual, ms.large].map((time) => `${(time / ms.bare).toFixed(2)} (${time.toFixed(0)} ms)`);
      console.log(`| \`tack ${args.slice(0, 2).join(' ').slice(0, 24)}\` | ${cells.join(' | ')} |`);
    }
  } finally {
    for (const box of boxes) box.remove();
  }
}
