import { byId } from '../../server/browser/dom.ts';
import { anchorOf, blockOf } from './anchors.ts';
import type { Composer } from './composer.ts';

/** One of each block that shares a line, such as a list item and its paragraph. */
function blocksOf(plan: HTMLElement): HTMLElement[] {
  const all = [...plan.querySelectorAll<HTMLElement>('[data-line]')];
  return all.filter((block, i) => all[i + 1]?.dataset.line !== block.dataset.line);
}

/** Makes the blocks reachable by keyboard, as one stop in the tab order. */
export function prepareBlocks(plan: HTMLElement, focusedLine: string | undefined): void {
  const blocks = blocksOf(plan);
  for (const [i, block] of blocks.entries()) block.tabIndex = i === 0 ? 0 : -1;
  if (focusedLine)
    blocks.findLast(({ dataset }) => Number(dataset.line) <= Number(focusedLine))?.focus({ preventScroll: true });
}

function selectedRange(plan: HTMLElement): Range | undefined {
  const selection = getSelection();
  const range = selection && !selection.isCollapsed ? selection.getRangeAt(0) : undefined;
  return range && plan.contains(range.startContainer) ? range : undefined;
}

/** Choosing what to comment on, by mouse or by keys. `shortcuts` are further keys that work outside a text box. */
export function listen(plan: HTMLElement, composer: Composer, shortcuts: Record<string, () => unknown>): void {
  const button = byId('comment-here');
  const comment = () => {
    const block = blockOf(document.activeElement);
    const whole = block && new Range();
    if (block) whole?.selectNodeContents(block);
    const range = selectedRange(plan) ?? whole;
    const anchor = range && anchorOf(plan, range);
    getSelection()?.removeAllRanges();
    return composer.begin(anchor, block);
  };
  const move = (step: number) => {
    const blocks = blocksOf(plan);
    const at = blocks.indexOf(document.activeElement as HTMLElement);
    getSelection()?.removeAllRanges();
    blocks[at < 0 ? 0 : at + step]?.focus();
  };

  document.addEventListener('selectionchange', () => {
    const box = selectedRange(plan)?.getBoundingClientRect();
    button.hidden = !box;
    if (!box) return;
    button.style.top = `${box.bottom + scrollY + 6}px`;
    button.style.left = `${Math.max(8, box.left + box.width / 2 + scrollX - button.offsetWidth / 2)}px`;
  });
  // Pressing the button would otherwise clear the selection that it is about.
  button.addEventListener('mousedown', (event) => event.preventDefault());
  button.addEventListener('click', comment);
  document.addEventListener('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (ctrlKey || metaKey || altKey || shiftKey || (target as Element).matches('textarea, select')) return;
    const onBlock = (target as Element).matches('[data-line]') && {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      Enter: comment,
    };
    const keys: typeof shortcuts = { j: () => move(1), k: () => move(-1), c: comment, ...onBlock, ...shortcuts };
    if (!Object.hasOwn(keys, key)) return;
    event.preventDefault();
    keys[key]?.();
  });
}
