import type { HookEvent } from '../harness/events.ts';

const requests = new WeakMap<HookEvent, string[]>();

/**
 * Asks for a checkpoint before this call runs. Ignored files in or under `atRisk` (absolute paths) are saved too.
 * Nothing happens if the call ends up denied or the `checkpoint` hook is off.
 */
export function requestCheckpoint(event: HookEvent, atRisk: readonly string[]): void {
  requests.set(event, [...(requests.get(event) ?? []), ...atRisk]);
}

export function requestedPaths(event: HookEvent): string[] | undefined {
  return requests.get(event);
}

const rescues = new WeakMap<HookEvent, string[]>();

/** Asks for these files to be part of the turn's checkpoint, should git ignore them. */
export const requestRescue = (event: HookEvent, files: string[]) => void rescues.set(event, files);

export const requestedRescue = (event: HookEvent) => rescues.get(event);
