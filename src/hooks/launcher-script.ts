import { MAILBOX_FILE, MAX_RESIDENT_CHARS, mailboxFolder, POINTER, SLOTS } from './resident/protocol.ts';

export interface LauncherPaths {
  node: string;
  cli: string;
  engine: string;
  cat: string;
}

/** Starts the command of an event that may be left in a mailbox. */
export const MAY_LEAVE = 'tack_leave=$$; ';

const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

// A syntax error in a sourced file ends some shells with code 2, which is a refusal, and lets others go on to the registered
// `tack hook`, which is made to do nothing. Either way the trap judges the event once, as without a launcher.
const IF_DAMAGED = `{ tack() { :; }; trap 'command tack hook "$@"; [ $? != 2 ] || exit 2; echo "Run \\\`tack repair\\\`." >&2; exit 0' EXIT; }`;

/**
 * The text of `hook.sh`. The other side of the exchange is `resident/serve.ts`. Starting a program is most of its cost, so
 * it starts only `cat`, and that without a locale to load.
 */
export function launcherScript(paths: LauncherPaths, resident: boolean): string {
  // In braces, none of it runs unless all of it parses.
  return `${IF_DAMAGED}
# Written by \`tack setup\`. Registered hook commands source this with the harness's name in $1.
{
trap - EXIT; unset -f tack
${steps(paths, resident)}}
`;
}

function steps(paths: LauncherPaths, resident: boolean): string {
  const start = `tack_node=${quote(paths.node)} tack_cli=${quote(paths.cli)}
[ -r "$tack_cli" ] || return 0
[ -x "$tack_node" ] || tack_node=node
`;
  // Any other code is a failure to start. The registered command then goes on, and ends with a valid reply.
  const end = 'case $? in 0) exit 0 ;; 2) exit 2 ;; esac\n';
  if (!resident) return `${start}"$tack_node" "$tack_cli" hook "$@"\n${end}`;
  return `${start}tack_dir=${quote(paths.engine)} tack_state=start

tack_find() {
  [ "$TACK_ENGINE" != off ] && [ -O "$tack_dir" ] && read -r tack_pid <"$tack_dir/${POINTER}" && kill -0 "$tack_pid"
}

# Where the engine has opened a mailbox, it has no answer worth waiting for.
if [ "$tack_leave" = $$ ]; then
  { tack_find && { LC_ALL=C exec ${quote(paths.cat)}; } 1<>"$tack_dir/$tack_pid/${mailboxFolder('$PPID')}/${MAILBOX_FILE}"; } 2>/dev/null
fi
tack_in=$(LC_ALL=C ${quote(paths.cat)}) || return 0

# Hands the event to the resident engine. Exits with its answer, or returns if there is none.
tack_ask() {
  [ "\${#tack_in}" -le ${MAX_RESIDENT_CHARS} ] && tack_find || return
  set -C
  for tack_n in ${SLOTS.join(' ')} none; do
    tack_slot=$tack_dir/$tack_pid/$tack_n
    [ "$tack_n" != none ] || return
    true >"$tack_slot.call" && break
  done
  { printf '%s\\0' $$ "$PPID" "$1" "$2" "$PWD" "$tack_in" && export -p; } >>"$tack_slot.call" || return
  tack_wait 5<>"$tack_slot" 4<"$tack_slot"
}

tack_wait() {
  # It was open for writing only so that opening it to read would not block.
  exec 5>&-
  echo "$tack_n" 1<>"$tack_dir/$tack_pid/calls" || return
  tack_state=$tack_pid
  # The engine's watchdog ends this read if the engine falls silent.
  read -r tack_for tack_code tack_out <&4 || return
  tack_state=start
  [ "$tack_for" = $$ ] && [ "$tack_code" != self ] || return
  if [ "$tack_out" = files ]; then
    ${quote(paths.cat)} "$tack_slot.out"
    [ ! -s "$tack_slot.err" ] || ${quote(paths.cat)} "$tack_slot.err" >&3
  elif [ "$tack_out" ]; then
    printf '%s\\n' "$tack_out"
  fi
  exit "$tack_code"
}

tack_ask "$@" 3>&2 2>/dev/null
printf %s "$tack_in" | TACK_LAUNCHER=$tack_state "$tack_node" "$tack_cli" hook "$@"
${end}`;
}
