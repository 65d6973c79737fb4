import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

// Compiling JavaScript is a large part of a short command, so V8's bytecode for each chunk is kept beside the chunks.
// The build writes it for the Node that built; any other Node writes its own on first use, if the folder allows.

const BYTECODE = `bytecode/${process.arch}-${process.versions.v8}`;

export const bytecodeFile = (chunk: string) => chunk.replace(/cli[\\/]([^\\/]+)\.cjs$/, `${BYTECODE}/$1`);

/** What the build puts around each chunk. Adding it here would copy the whole text at every start. */
export const CHUNK_FRAME = ['(function (exports, require, module, __filename, __dirname) {', '})'] as const;

const held = new Map<string, number>();

/** An upgrade replaces the chunks that a long-lived process has yet to load. Files that are open stay readable. */
export function holdChunks(folder: string): void {
  // Windows would refuse the upgrade instead.
  if (process.platform === 'win32') return;
  try {
    for (const name of fs.readdirSync(folder)) held.set(`${folder}/${name}`, fs.openSync(`${folder}/${name}`, 'r'));
  } catch {
    // With few file handles to spare, the work needs them more.
    for (const handle of held.values()) fs.closeSync(handle);
    held.clear();
  }
}

function compile(chunk: string, cachedData?: Buffer): vm.Script {
  const source = fs.readFileSync(held.get(chunk) ?? chunk).toString();
  held.delete(chunk);
  return new vm.Script(source, { filename: chunk, cachedData });
}

/** Every function now, not at its first call. V8 takes the result back only under the usual flags. */
function compileWhole(chunk: string): vm.Script {
  const v8 = process.getBuiltinModule('node:v8');
  v8.setFlagsFromString('--no-lazy');
  const script = compile(chunk);
  v8.setFlagsFromString('--lazy');
  return script;
}

/** Keeps the functions that `script` has compiled so far or, without one, all of the chunk's. */
export function writeBytecode(chunk: string, script?: vm.Script): void {
  const file = bytecodeFile(chunk);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // Opened first, so that a read-only install finds out before the work is done.
  const temporary = fs.openSync(`${file}.${process.pid}`, 'w');
  fs.writeFileSync(temporary, (script ?? compileWhole(chunk)).createCachedData());
  fs.closeSync(temporary);
  fs.renameSync(`${file}.${process.pid}`, file);
}

/**
 * A `require` for the CommonJS chunks in a folder; `outside` loads everything else. With `record`, the functions that
 * this run uses are added to the bytecode, which loads several times faster than all of them would.
 */
export function chunkLoader(folder: string, outside: (id: string) => unknown, record: boolean) {
  const modules = new Map<string, { exports: unknown }>();
  const toWrite: Parameters<typeof writeBytecode>[] = [];
  const require = (id: string): unknown => {
    if (SLOW_BUILTINS.some((name) => id === `node:${name}`)) return onFirstUse(() => outside(id) as object);
    if (!id.startsWith('./')) return outside(id);
    const known = modules.get(id);
    if (known) return known.exports;
    const module = { exports: {} };
    const chunk = folder + id.slice(1);
    const bytecode = readIfPossible(bytecodeFile(chunk));
    const script = compile(chunk, bytecode);
    if (record || !bytecode) toWrite.push([chunk, record ? script : undefined]);
    modules.set(id, module);
    script.runInThisContext()(module.exports, require, module, chunk, folder);
    return module.exports;
  };
  process.on('exit', () => {
    try {
      for (const entry of toWrite) writeBytecode(...entry);
    } catch {
      // A read-only install only starts a little slower.
    }
  });
  return require;
}

/** Each takes up to several milliseconds to load, and most commands that import one never call it. */
const SLOW_BUILTINS = ['child_process', 'crypto', 'readline', 'module', 'net', 'os', 'timers/promises'];

function onFirstUse(load: () => object): object {
  let loaded: object | undefined;
  const module = () => (loaded ??= load());
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(module(), key),
      ownKeys: () => Reflect.ownKeys(module()),
      getOwnPropertyDescriptor: (_, key) => ({
        ...Reflect.getOwnPropertyDescriptor(module(), key),
        configurable: true,
      }),
    },
  );
}

function readIfPossible(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}
