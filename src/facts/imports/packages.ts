import path from 'node:path';
import { isInside, toPosix, upFrom } from '../../base/paths.ts';
import { smallText } from '../../safety/disk.ts';
import { type Linker, moduleName, wordPattern } from '../languages.ts';

/** The nearest manifest above a file, with the name that it gives. */
function manifestOf(root: string, file: string, manifest: string, pattern: RegExp) {
  for (const folder of upFrom(path.dirname(file))) {
    const name = isInside(root, folder) ? pattern.exec(smallText(path.join(folder, manifest)) ?? '')?.[1] : undefined;
    if (name) return { folder, name };
  }
  return undefined;
}

/** Files of the same package, and those that import its path. */
export function goLinker(root: string, target: string): Linker {
  const folder = path.dirname(target);
  const module = manifestOf(root, target, 'go.mod', /^module\s+"?([^\s"]+)/m);
  const importPath = path.posix.join(module?.name ?? '', toPosix(path.relative(module?.folder ?? root, folder)));
  const imported = module ? `"${importPath}"` : `/${importPath}"`;
  return {
    nameIn(file, text, symbol) {
      if (text.includes(imported)) return symbol === '*' ? importPath : symbol;
      return path.dirname(file) === folder && symbol !== '*' ? symbol : undefined;
    },
  };
}

/** Files that name the module in a path, or reach the symbol through the crate. */
export function rustLinker(root: string, target: string): Linker {
  const crate = manifestOf(root, target, 'Cargo.toml', /^\[package\][^[]*?^name\s*=\s*"([^"]+)"/m);
  const crateName = crate?.name.replaceAll('-', '_') ?? 'crate';
  const own = moduleName(target);
  const isCrateRoot = own === 'lib' || own === 'main';
  const viaModule = new RegExp(String.raw`\b${isCrateRoot ? crateName : own.replace(/\W/g, '_')}\s*::`);
  return {
    nameIn(file, text, symbol) {
      const inCrate = isInside(crate?.folder ?? root, file);
      if (!inCrate && !text.includes(`${crateName}::`)) return undefined;
      if (symbol === '*') return viaModule.test(text) || (inCrate && text.includes(`mod ${own};`)) ? own : undefined;
      if (new RegExp(String.raw`^(?:pub\S*\s+)?(?:fn|struct|enum|trait|type|const)\s+${symbol}\b`, 'm').test(text)) {
        return text.includes(`${own}::${symbol}`) ? symbol : undefined;
      }
      // A `pub use` elsewhere can give it any path within the crate.
      const viaCrate = new RegExp(String.raw`\b(?:crate|super|${crateName})::[^;]*?(?:\b${symbol}\b|\*)`);
      return viaModule.test(text) || viaCrate.test(text) ? symbol : undefined;
    },
  };
}

/** Files of the same package, and those that import the class or its package. */
export function javaLinker(target: string): Linker {
  const packageOf = (text: string) => /^[ \t\ufeff\u00a0]*package\s+([\w.]+)/m.exec(text)?.[1];
  const own = packageOf(smallText(target, 2 ** 21) ?? '');
  const type = moduleName(target);
  const [qualified, named] = [wordPattern(`${own}.${type}`), wordPattern(type)];
  const otherClass = new RegExp(String.raw`^import\s+[\w.]+\.${type.replace(/\W/g, '_')}\b`, 'm');
  return {
    nameIn(_file, text, symbol) {
      const name = symbol === '*' ? type : symbol;
      const inReach = (packageOf(text) === own || text.includes(`import ${own}.*`)) && !otherClass.test(text);
      return qualified.test(text) || (inReach && (named.test(text) || text.includes(name))) ? name : undefined;
    },
  };
}
