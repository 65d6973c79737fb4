import { sha256 as plainSha256 } from '@noble/hashes/sha2.js';

/** SHA-256 in hex. */
export function sha256(content: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', content);
}

/** For content. A path takes `pathKey`. */
export function shortHash(content: string | Uint8Array): string {
  return sha256(content).slice(0, 16);
}

/** A path's name in storage. Most commands hash nothing else, and loading Node's crypto would be a tenth of their time. */
export function pathKey(path: string): string {
  return Buffer.from(plainSha256(Buffer.from(path))).toString('hex', 0, 8);
}
