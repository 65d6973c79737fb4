import type { Layout, Place } from '../harness/layout.ts';
import type { Scan } from '../scan/scan.ts';

export const CATEGORIES = ['context', 'guards', 'quality', 'memory', 'security'] as const;

export interface Check {
  id: string;
  category: (typeof CATEGORIES)[number];
  points: number;
  most: number;
  /** What was found. */
  detail: string;
  /** What would earn the rest. Absent at full points. */
  step?: string;
}

/** The repository under audit. */
export interface Subject {
  place: Place;
  /** The harnesses that it has files or an install for. */
  harnesses: Layout[];
  scan: Scan;
}

/** `earned` is a share from 0 to 1, or all or nothing. */
export function check(
  category: Check['category'],
  id: string,
  most: number,
  earned: number | boolean,
  detail: string,
  step: string,
): Check {
  const points = Math.floor(most * Math.min(1, Math.max(0, Number(earned))));
  return { id, category, points, most, detail, step: points < most ? step : undefined };
}
