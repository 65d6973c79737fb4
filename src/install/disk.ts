import fs from 'node:fs';
import path from 'node:path';
import { entryAt, listFolder, realTarget } from '../base/files.ts';

/** A folder's entries by name in lower case, since some file systems ignore case. */
type Listing = Map<string, fs.Dirent>;

/**
 * Answers a plan's questions about thousands of paths from one listing of each folder below the root. The disk does not
 * change while a plan is made.
 */
export class Disk {
  readonly #inside: string;
  readonly #listings = new Map<string, Listing>();
  readonly #realFolders = new Map<string, string>();

  constructor(root: string) {
    this.#inside = path.join(root, path.sep);
  }

  /** Links to folders are followed. A link in the file's own place is the user's doing, and is not. */
  realFile(file: string): string {
    const folder = this.#folderOf(file);
    const real = this.realFolder(folder);
    return real === folder ? file : path.join(real, path.basename(file));
  }

  realFolder(folder: string): string {
    let real = this.#realFolders.get(folder);
    if (real === undefined) {
      const isPlain = () => {
        const entry = this.#entry(folder);
        return !entry || (entry.isDirectory() && folder.endsWith(entry.name));
      };
      real = folder.startsWith(this.#inside) && isPlain() ? this.realFile(folder) : realTarget(folder);
      this.#realFolders.set(folder, real);
    }
    return real;
  }

  /** What is at a path, without following a link there. */
  entryAt(file: string): fs.Stats | undefined {
    return this.#isAbsent(this.#folderOf(file)) ? undefined : entryAt(file);
  }

  exists(file: string): boolean {
    return !this.#isAbsent(file) && fs.existsSync(file);
  }

  #isAbsent(file: string): boolean {
    return file.startsWith(this.#inside) && !this.#entry(file);
  }

  #entry(file: string): fs.Dirent | undefined {
    const folder = this.#folderOf(file);
    let listing = this.#listings.get(folder);
    if (!listing) {
      listing = new Map(this.#isAbsent(folder) ? [] : listFolder(folder).map((entry) => [keyOf(entry.name), entry]));
      this.#listings.set(folder, listing);
    }
    return listing.get(keyOf(file.slice(file.lastIndexOf(path.sep) + 1)));
  }

  /** Below the root, every path is a tidy one, and `path.dirname` is slow over thousands. */
  #folderOf(file: string): string {
    const end = file.lastIndexOf(path.sep);
    return end >= this.#inside.length ? file.slice(0, end) : path.dirname(file);
  }
}

const keyOf = (name: string) => name.normalize().toLowerCase();
