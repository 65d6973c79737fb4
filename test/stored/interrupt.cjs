// Preloaded into tack. At the Nth change to a file in the home folder it writes half, and then the process is killed or
// the disk is full from there on. `INTERRUPT` is `kill N` or `full N`; with N 0, the changes are only counted.
const fs = require('node:fs');

const [how, nth] = process.env.INTERRUPT.split(' ');
const WRITES = ['writeFileSync', 'appendFileSync'];
let changes = 0;
let isInside = false;
// Programs that tack starts are left alone.
delete process.env.NODE_OPTIONS;

function interrupt(name, original, [file, content, options]) {
  const isWrite = WRITES.includes(name);
  if (isWrite) original(file, content.slice(0, content.length / 2), options);
  if (how === 'kill') process.kill(process.pid, 'SIGKILL');
  if (isWrite) throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
}

for (const name of [...WRITES, 'renameSync', 'rmSync', 'unlinkSync', 'rmdirSync', 'copyFileSync', 'symlinkSync']) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (isInside || !String(args[0]).startsWith(process.env.HOME)) return original(...args);
    isInside = true;
    try {
      if (++changes >= Number(nth) && nth !== '0') interrupt(name, original, args);
      return original(...args);
    } finally {
      isInside = false;
    }
  };
}
process.on('exit', () => nth === '0' && process.stderr.write(`\nchanges: ${changes}\n`));
