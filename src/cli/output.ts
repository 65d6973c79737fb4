import fs from 'node:fs';
import { errorCode } from '../base/errors.ts';
import { write } from '../base/stdio.ts';
import { render } from './style.ts';

// Node's own streams take a tenth of a short command to set up, so output goes straight to the descriptors.

export const STDOUT = 1;
export const STDERR = 2;
type Descriptor = typeof STDOUT | typeof STDERR;

const streamOf = (fd: Descriptor) => (fd === STDOUT ? process.stdout : process.stderr);
// Its console takes UTF-16, which only the streams know.
const isWindows = process.platform === 'win32';

export const isTerminal = (fd: Descriptor) =>
  (isWindows || fs.fstatSync(fd).isCharacterDevice()) && Boolean(streamOf(fd).isTTY);

export const hasColour = (fd: Descriptor) => !process.env.NO_COLOR && process.env.TERM !== 'dumb' && isTerminal(fd);

export const terminalWidth = () => (isTerminal(STDOUT) ? process.stdout.columns : undefined);

/** Writes as it is. When the reader has gone, as `head` does, so does the command. */
export function writeRaw(fd: Descriptor, content: string | Uint8Array): void {
  if (isWindows) {
    if (streamOf(fd).listenerCount('error') === 0) streamOf(fd).on('error', () => process.exit());
    return void streamOf(fd).write(content);
  }
  try {
    write(fd, content);
  } catch (error) {
    if (fd === STDERR) return;
    if (errorCode(error) === 'EPIPE') process.exit();
    throw error;
  }
}

export function writeLine(fd: Descriptor, text: string): void {
  writeRaw(fd, `${render(text, hasColour(fd))}\n`);
}

export const writeJsonLine = (value: unknown) => writeRaw(STDOUT, `${JSON.stringify(value)}\n`);
