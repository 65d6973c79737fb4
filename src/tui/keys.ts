import { actionFor, MOST, move, narrow, navigate } from '../overview/navigate.ts';
import { type Action, READ_ONLY } from '../overview/view.ts';
import type { Frame } from './frame.ts';
import type { Key } from './screen.ts';
import type { State } from './state.ts';

export interface Outcome {
  state: State;
  effect?: 'quit' | { action: Action; text: string };
}

const SAME_AS: Record<string, string> = { down: 'j', up: 'k', left: 'h', right: 'l', tab: 'l', home: 'g', end: 'G' };

function edited(text: string, key: Key): string {
  if (key.name === 'backspace') return [...text].slice(0, -1).join('');
  if (key.name === 'ctrl-w') return text.replace(/\S*\s*$/, '');
  return key.name === 'ctrl-u' ? '' : text + (key.text ?? '');
}

function scrollTo(name: string, { top, most, page }: Frame['scroll']): number | undefined {
  const places: Record<string, number> = {
    j: top + 1,
    k: top - 1,
    g: 0,
    G: most,
    pagedown: top + page,
    pageup: top - page,
    ' ': top + page,
  };
  const place = places[name];
  return place === undefined ? undefined : Math.max(0, Math.min(most, place));
}

/** What a key does, given the frame that the person was looking at. */
export function press(before: State, key: Key, { scroll }: Frame): Outcome {
  const state = { ...before, message: undefined };
  const { query, view, mode } = state;
  const name = SAME_AS[key.name] ?? key.name;
  const to = (change: Partial<State>): Outcome => ({ state: { ...state, ...change } });
  if (name === 'ctrl-c') return { state, effect: 'quit' };
  // Nothing is done blind, on a screen too small to show it.
  if (scroll.page === 0) return { state, effect: name === 'q' ? 'quit' : undefined };
  if (mode === 'help') return to({ mode: 'browse' });
  if (mode === 'search') {
    if (['return', 'down', 'up'].includes(key.name)) return to({ mode: 'browse' });
    const search = name === 'escape' ? '' : edited(query.search, key).slice(0, MOST.search);
    return to({ query: narrow(query, { search }), mode: name === 'escape' ? 'browse' : mode });
  }
  if (typeof mode === 'object') {
    const { action, text } = mode;
    if (name === 'escape' || (name === 'alt' && !action.takesText)) return to({ mode: 'browse' });
    if (name === 'return' && (!action.takesText || text.trim())) {
      // Nobody permits a call whose end they have not seen.
      if (action.subject && action.name !== 'deny' && scroll.top < scroll.most)
        return to({ mode: { ...mode, scroll: scroll.top + scroll.page } });
      return { ...to({ mode: 'browse' }), effect: { action, text } };
    }
    if (action.takesText) return to({ mode: { ...mode, text: edited(text, key) } });
    return to({ mode: { ...mode, scroll: scrollTo(name, scroll) ?? mode.scroll } });
  }

  const place = state.opened || name.startsWith('page') ? scrollTo(name, scroll) : undefined;
  if (place !== undefined) return to({ scroll: view.detail?.follows && place === scroll.most ? undefined : place });
  if (name === 'q') return { state, effect: 'quit' };
  if (name === '?') return to({ mode: 'help' });
  if (name === '/') return to({ mode: 'search', opened: false });
  if (name === 'return') return to({ opened: Boolean(view.detail) });
  if (name === 'escape')
    return state.opened || !query.search ? to({ opened: false }) : to({ query: narrow(query, { search: '' }) });
  if (name === ' ') return to({ query: move(query, view, 10), scroll: undefined });
  const action = actionFor(view, name);
  if (action)
    return to(view.mayAct ? { mode: { action, text: '', scroll: 0 } } : { message: { text: READ_ONLY, tone: 'warn' } });
  const next = navigate(query, view, name);
  if (!next) return { state };
  const stays = next.tab === query.tab && next.selected === query.selected;
  return to({
    query: next,
    opened: state.opened && stays,
    scroll: name === 'b' ? 0 : name === 'e' ? state.scroll : undefined,
  });
}
