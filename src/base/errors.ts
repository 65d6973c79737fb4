/** A failure that the user can act on. The message names the cause and the file; `hint` is the next step. */
export class TackError extends Error {
  readonly hint: string | undefined;

  constructor(message: string, options: { hint?: string; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.hint = options.hint;
  }
}

/** The command line itself is wrong: exit 2. */
export class UsageError extends TackError {}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const SYSTEM_ERRORS: Record<string, [cause: string, hint: string]> = {
  ENOSPC: ['The disk is full', 'Free some space and try again.'],
  EDQUOT: ['The disk quota is used up', 'Free some space and try again.'],
  EACCES: ['Permission denied', 'Check who owns it and its mode, then try again.'],
  EPERM: ['Permission denied', 'Check who owns it and its mode, then try again.'],
  EROFS: ['The file system is read-only', 'Make it writable, or point TACK_HOME somewhere that is.'],
  ENOENT: ['No such file or folder', 'Check the path.'],
  EISDIR: ['A folder is where a file should be', 'Move the folder away and try again.'],
  ELOOP: ['A symbolic link loops', 'Repair the link and try again.'],
};

/** What to tell the user of any error. Only one that nobody foresaw has no hint. */
export function explainError(error: unknown): { message: string; hint?: string } {
  if (error instanceof TackError) return error;
  const [cause, hint] = SYSTEM_ERRORS[errorCode(error) ?? ''] ?? [];
  if (!cause) return { message: errorMessage(error) };
  const file = (error as NodeJS.ErrnoException).path;
  return { message: file ? `${cause}: ${file}` : `${cause}.`, hint };
}

/** For work whose failure only means that there is no result, such as a write to a reader that has gone. */
export function unlessItFails<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
