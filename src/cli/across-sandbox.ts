import { hostFromProcess } from '../base/host.ts';
import { relayOut } from '../relay/inside.ts';
import { serveMailbox } from '../relay/outside.ts';
import { STDERR, STDOUT, writeRaw } from './output.ts';

/** Plays this process's part, if a harness's sandbox is involved. True when the command has been run elsewhere. */
export async function ranAcrossSandbox(args: string[]): Promise<boolean> {
  const host = hostFromProcess();
  const mailbox = process.env.TACK_MAILBOX;
  // The canvas server that this process may start serves no mailbox.
  delete process.env.TACK_MAILBOX;
  if (mailbox) serveMailbox(host, mailbox);
  const answer = host.env.TACK_RELAYED ? undefined : await relayOut(host, args);
  if (!answer) return false;
  writeRaw(STDOUT, answer.stdout);
  writeRaw(STDERR, answer.stderr);
  process.exitCode = answer.code;
  return true;
}
