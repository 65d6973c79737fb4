import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { hostFromProcess } from '../../src/base/host.ts';
import { findProgram } from '../../src/base/process.ts';
import { addEvent } from '../../src/runs/store.ts';
import { addPastRuns } from '../../test/dashboard/history.ts';
import { Sandbox } from '../../test/support/sandbox.ts';
import { interleave, report } from '../measure.ts';

const ROUNDS = 5;

/** Resolves once a program has printed a text. */
function printed({ child, output }, text: string) {
  return new Promise<void>((resolve, reject) => {
    const look = () => {
      if (!output.stdout.includes(text)) return;
      child.stdout.off('data', look);
      child.off('close', fail);
      resolve();
    };
    const fail = () => reject(new Error(`It ended before printing "${text}": ${output.stdout}${output.stderr}`));
    child.stdout.on('data', look);
    child.once('close', fail);
    look();
  });
}

async function measure(runs: number, browser) {
  const box = new Sandbox();
  addPastRuns(box, runs);
  const page = await browser.newPage();
  const [newest, newestId] = [`Step 4 of task ${runs - 1}`, `p${String(runs - 1).padStart(7, '0')}`];
  const inPage = (text: string) =>
    page.evaluate(`new Promise((resolve) => {
      const look = () => document.body.textContent.includes(${JSON.stringify(text)}) && resolve();
      new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
      look();
    })`);
  let current: ReturnType<Sandbox['start']> | undefined;
  let isTerminal = false;
  async function close() {
    if (isTerminal) current?.child.stdin.write('q');
    else current?.child.kill();
    await current?.done;
    current = undefined;
  }
  async function openTerminal(tab = 'runs', sign = newest) {
    isTerminal = true;
    current = box.start('script', ['-qec', `stty cols 160 rows 50; exec tack dashboard ${tab}`, '/dev/null']);
    await printed(current, sign);
  }
  async function openWeb() {
    isTerminal = false;
    current = box.start('tack', ['dashboard', '--web', '--no-open']);
    await printed(current, 'Ctrl-C');
    await page.goto(/http\S+/.exec(current.output.stdout)[0]);
    await inPage(newest);
  }
  let said = 0;
  // From the moment that the output is stored, as the daemon stores it, at any phase of the dashboard's polling.
  const newOutput = (seen: (text: string) => Promise<unknown>) => ({
    prepare: () => sleep(200 + Math.random() * 50),
    run() {
      const text = `Output ${++said}.`;
      addEvent(box.host, newestId, { kind: 'text', text });
      return seen(text);
    },
  });
  try {
    const opening = await interleave(
      {
        'bare Node': { prepare: close, run: () => box.run('node', ['-e', '']) },
        'terminal: command to full screen': { prepare: close, run: () => openTerminal() },
        'terminal: the same, at the cost tab': { prepare: close, run: () => openTerminal('cost', 'Cost by day') },
        'web: command to full page': { prepare: close, run: openWeb },
      },
      ROUNDS,
    );
    await close();
    await openWeb();
    const web = await interleave({ 'web: new output to page': newOutput(inPage) }, ROUNDS);
    await close();
    await openTerminal();
    const terminal = await interleave(
      { 'terminal: new output to screen': newOutput((text) => printed(current, text)) },
      ROUNDS,
    );
    report(`Dashboard with ${runs} past runs`, { ...opening, ...terminal, ...web }, 'bare Node');
  } finally {
    await close();
    await page.close();
    box.remove();
  }
}

export default async function dashboard() {
  const browser = await chromium.launch({ executablePath: findProgram(hostFromProcess(), 'chromium') });
  try {
    await measure(Number(process.env.BENCH_RUNS ?? 10_000), browser);
  } finally {
    await browser.close();
  }
}
