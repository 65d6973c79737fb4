import vm from 'node:vm';

const context = vm.createContext();
const call = new vm.Script('work()');

/** Throws once the time is up. A pattern that backtracks without end would hold up every agent that shares the engine. */
export function withinTime<T>(milliseconds: number, work: () => T): T {
  context.work = work;
  return call.runInContext(context, { timeout: milliseconds });
}
