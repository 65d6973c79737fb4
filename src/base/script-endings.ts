import { isUtf8 } from 'node:buffer';

/** By the first line's ending, since git converts every line or none. */
const STARTS_WITH_CRLF = /^[^\n]*\r\n/;

/** A script that git has checked out with CRLF, which keeps it from running. One that carries binary data is not. */
function isCrlfScript(name: string, bytes: Buffer): boolean {
  const isScript = /\.(?:ba|z|k)?sh$/i.test(name) || /^#! *\//.test(bytes.toString('latin1', 0, 8));
  if (!isScript || /\.(?:bat|cmd)$/i.test(name) || bytes.includes(0) || !isUtf8(bytes)) return false;
  return STARTS_WITH_CRLF.test(bytes.toString());
}

/** A script with LF, as in every other clone. Any other file stays as it is. */
export function withScriptEndings(name: string, bytes: Buffer): Buffer {
  return isCrlfScript(name, bytes) ? Buffer.from(bytes.toString().replaceAll('\r\n', '\n')) : bytes;
}
