import vm from 'node:vm';
import { TackError } from '../../src/base/errors.ts';
import { Chance, stretchable } from './inputs.ts';

/** `TACK_FUZZ` multiplies the number of inputs, and adds the search for time that grows faster than the input. */
export const SCALE = Number(process.env.TACK_FUZZ ?? 1);
export const chanceFor = (name: string) => new Chance(`${name} ${process.env.TACK_FUZZ_SEED ?? ''}`);

const HANG_MS = process.env.TACK_FUZZ ? 30_000 : 120_000;
const SIZE = 10_000;
const NOTICEABLE_MS = 30;
const [CALL, CONTEXT] = [new vm.Script('work()'), vm.createContext()];

/** Collects one example of each way to fail. */
export class Faults {
  found = new Map<string, string>();

  /** Returns the processor time taken. The timeout also ends a regular expression that is stuck. */
  async try(read: (text: string) => unknown, text: string, shown = JSON.stringify(text)) {
    const start = process.cpuUsage();
    try {
      await CALL.runInContext(Object.assign(CONTEXT, { work: () => read(text) }), { timeout: HANG_MS });
    } catch (error) {
      const kind = String(error.message)
        .slice(0, 90)
        .replace(/(?<=expected ).*|".*"/s, '…');
      const isShorter = shown.length < (this.found.get(kind)?.length ?? Number.POSITIVE_INFINITY);
      if (!(error instanceof TackError) && isShorter) this.found.set(kind, shown);
    }
    return process.cpuUsage(start).user / 1000;
  }

  async tryLong(read: (text: string) => unknown, chance: Chance, cases: string[]) {
    const { ofSize, shown } = stretchable(chance, cases);
    const time = (size: number) => this.try(read, ofSize(size), shown);
    if ((await time(SIZE)) < NOTICEABLE_MS || !process.env.TACK_FUZZ || this.found.size > 2) return;
    const [small, large] = [await time(SIZE), await time(3 * SIZE)];
    if (large > 6 * Math.max(small, NOTICEABLE_MS))
      this.found.set(`${small} ms, then ${large} at three times the size`, shown);
  }
}
