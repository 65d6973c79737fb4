import fs from 'node:fs';
import path from 'node:path';
import { MAILBOX_FILE, mailboxFolder } from '../../src/hooks/resident/protocol.ts';
import { CALLS, installed, payloads, stopReplaying } from '../hooks/calls.ts';

const EVENTS = 100_000;

/** Does what the launcher does, without a process for each event. */
function send(folder: string, exported: string, payload) {
  const mailbox = path.join(folder, mailboxFolder('1'), MAILBOX_FILE);
  if (payload.tool_response?.stdout && fs.existsSync(mailbox))
    return fs.writeFileSync(mailbox, JSON.stringify(payload));
  const slot = (n) => path.join(folder, String(n));
  let n = 0;
  while (fs.existsSync(`${slot(n)}.call`)) n++;
  fs.writeFileSync(`${slot(n)}.call`, [1, 1, 'claude', '', payload.cwd, JSON.stringify(payload), exported].join('\0'));
  const pipe = fs.openSync(slot(n), 'r+');
  fs.appendFileSync(path.join(folder, 'calls'), `${n}\n`);
  fs.readSync(pipe, Buffer.alloc(1024));
  fs.closeSync(pipe);
}

export default async function hookMemory() {
  const boxes = [];
  try {
    const { box } = await installed(boxes);
    const { pid } = box.json(['engine', 'status']);
    const exported = box.run('/bin/sh', ['-c', 'export -p']).stdout;
    const kinds = Object.keys(CALLS);
    console.log('\n| Events | Resident memory, MB |\n| --- | --- |');
    for (let call = 0; call <= EVENTS / 2; call++) {
      if (call % (EVENTS / 8) === 0) {
        const kilobytes = Number(box.run('ps', ['-o', 'rss=', '-p', String(pid)]).stdout);
        console.log(`| ${call * 2} | ${(kilobytes / 1024).toFixed(0)} |`);
      }
      for (const payload of payloads(box, kinds[call % kinds.length], `c${call >> 8}`)) {
        send(path.join(box.data, 'engine', String(pid)), exported, payload);
      }
    }
    const [last] = box.json(['log', '--limit', '1']).events;
    if (last.id < EVENTS) throw new Error(`Only ${last.id} events were logged.`);
  } finally {
    stopReplaying();
    for (const box of boxes) box.remove();
  }
}
