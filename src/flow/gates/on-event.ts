import * as is from '../../base/shape.ts';
import { DamagedRecord } from '../../base/stored.ts';
import type { EventOf, HookEvent, Verdict } from '../../harness/events.ts';
import { describeProblem } from '../../hooks/delivery.ts';
import type { HookContext } from '../../hooks/hook.ts';
import { redact } from '../../safety/secrets.ts';
import { listChecks } from '../../verify/checks.ts';
import { excerpt } from '../../verify/run-check.ts';
import { hasUnreadFeedback } from '../canvas/session.ts';
import { Desk, readFlow } from '../desk.ts';
import { guidanceOf, headline, quoted } from '../guidance.ts';
import { finishIfCommitted } from '../lifecycle.ts';
import type { Flow } from '../model.ts';
import { readPlan } from '../plan.ts';
import { needsPlan } from '../steps.ts';
import { testsIn } from '../test-commands.ts';
import { makesCommit, refuseCommit } from './commit-gate.ts';
import { gatedWrites, lockedContent, measurable, noteBreaches, refuseWrites } from './edit-gate.ts';
import { isOnOpenPath, noteOpenPath } from './open-path.ts';
import { actorOf, readCall } from './reading.ts';
import { beforeDelegating, namesPacket, noteReader, takeVerdicts } from './review-gate.ts';

const REFUSALS_BEFORE_NOTICE = 3;
const BEFORE = 'flow-gates:before';

const deny = (reason: string): Verdict => ({ decision: 'deny', reason });

export async function onFlowEvent(event: HookEvent, context: HookContext): Promise<Verdict | undefined> {
  const { host, config } = context;
  let flow: Flow | undefined;
  try {
    flow = readFlow(host, config);
  } catch (error) {
    if (!(error instanceof DamagedRecord) || event.kind !== 'before-tool') throw error;
    // This call may be one that a gate would have held.
    const notice = describeProblem(error);
    return { ...deny(`${notice} Stop and tell the user.`), notice };
  }
  if (event.kind === 'before-tool') return beforeTool(event, flow, context);
  if (!flow) return undefined;
  if (event.kind === 'after-tool') return afterTool(event, flow, context);
  if (event.kind === 'stop' || event.kind === 'subagent-stop') {
    const verdict = flow.packet && (await takeVerdicts(event, event.lastMessage, flow.packet, context));
    const isUnread = event.kind === 'stop' && hasUnreadFeedback(host, flow.planFile);
    if (!isUnread || !context.mayRefuse(`flow-gates:feedback:${flow.id}`, 2)) return verdict;
    return deny(`The user has answered on the plan. Read it with \`tack canvas await ${quoted(flow.planFile)}\`.`);
  }
  if (event.agent) return undefined;
  // At the start, after compaction, and when a prompt finds the flow at another step, as after an approval.
  return Desk.use(host, config, async (desk) => {
    const finished = await finishIfCommitted(desk);
    const told = `${flow.id} ${desk.step}`;
    if (!finished && event.kind === 'prompt' && context.state.get('flow-gates:told') === told) return undefined;
    context.state.set('flow-gates:told', told);
    const request = JSON.stringify(flow.request.slice(0, 300));
    return { context: finished ?? `A tack flow is active here, for ${request}. ${headline(desk)} ${guidanceOf(desk)}` };
  });
}

async function beforeTool(event: EventOf<'before-tool'>, flow: Flow | undefined, context: HookContext) {
  const { call } = event;
  const { host, config, state } = context;
  if (call.kind === 'agent') return flow?.packet && beforeDelegating(call, flow.packet, context);
  // The event after a read is not waited for, and may come later than the reviewer's verdict.
  if (call.kind === 'read' && flow?.packet && namesPacket(call, flow.packet)) await noteReader(event, context);
  if (call.kind !== 'shell' && call.kind !== 'edit' && call.kind !== 'mcp') return undefined;
  const reading = await readCall(call, context);
  if (event.agent && reading.flowVerbs.some((verb) => verb === 'start' || verb === 'abort')) {
    return deny('A subagent cannot start or end a flow. Do the task you were given, and report to your caller.');
  }
  if (!flow) return undefined;
  if (reading.flowVerbs.includes('abort')) {
    const how = context.canAsk ? '' : ' Ask them to run `tack flow abort`.';
    return { decision: 'ask', reason: `Ending the flow lifts its gates, so it is the user's choice.${how}` } as const;
  }
  const writes = gatedWrites(reading.writes);
  const commits = await makesCommit(reading.git, context);
  const isUnlocked =
    (flow.red ?? flow.baseline) &&
    (!needsPlan(flow) || flow.planApproval?.hash === (readPlan(flow.planFile)?.hash ?? ''));
  const mayBreach = reading.isOpaque && !isUnlocked;
  if (!commits && writes.length === 0 && !mayBreach) return undefined;
  const coming = () => writes.map(measurable);
  if (!commits && isUnlocked && flow.authors.includes(actorOf(event)) && isOnOpenPath(flow, coming, context))
    return undefined;

  return Desk.use(host, config, async (desk): Promise<Verdict | undefined> => {
    const reason = commits
      ? await refuseCommit(desk, reading)
      : writes.length > 0 && (await refuseWrites(desk, writes));
    if (reason) {
      if (context.mayRefuse(`flow-gates:${flow.id}:${desk.step}`, REFUSALS_BEFORE_NOTICE)) return deny(reason);
      const notice = `tackroom: the agent keeps meeting a gate. ${headline(desk)} \`tack flow abort\` lifts the gates.`;
      return { ...deny(`${reason} Do not try again: if you cannot do that, stop and tell the user.`), notice };
    }
    if (writes.length > 0) {
      noteAuthor(desk, event);
      noteOpenPath(desk, coming(), context);
    }
    if (mayBreach) state.set(BEFORE, lockedContent(desk));
    return undefined;
  });
}

function noteAuthor({ flow }: Desk, event: HookEvent): void {
  if (!flow.authors.includes(actorOf(event))) flow.authors.push(actorOf(event));
}

async function afterTool(event: EventOf<'after-tool'>, flow: Flow, context: HookContext): Promise<Verdict | undefined> {
  const { call, result } = event;
  const { host, config, state } = context;
  const { packet } = flow;
  if (call.kind === 'agent') return packet && takeVerdicts(event, result.output, packet, context, call);
  if (packet && (namesPacket(call, packet) || result.output.includes(packet.code))) await noteReader(event, context);
  if (call.kind === 'mcp' && flow.commitApproval && (await readCall(call, context)).git.length > 0) {
    const finished = await Desk.use(host, config, finishIfCommitted);
    return finished ? { context: finished } : undefined;
  }
  if (call.kind !== 'shell') return undefined;

  const reading = await readCall(call, context);
  const drives = reading.flowVerbs.some((verb) => verb === 'start' || verb === 'next');
  const isNewAuthor = drives && !flow.authors.includes(actorOf(event));
  // Finding the suite reads many files, which a plain `ls` should not pay for.
  const suite = reading.isOpaque ? suiteOf(context) : [];
  const isSuite = suite.length === 1 && suite[0]?.command === call.command.trim() && suite[0].cwd === call.cwd;
  const tests = isSuite ? 'exact' : testsIn(call, host);
  const before = reading.isOpaque ? state.get(BEFORE, is.table(is.string)) : undefined;
  if (!isNewAuthor && !tests && !before && !(flow.commitApproval && reading.git.length > 0)) return undefined;
  if (before) state.set(BEFORE, undefined);

  return Desk.use(host, config, async (desk) => {
    if (drives) noteAuthor(desk, event);
    const { step } = desk;
    // A test run may compile into the tree.
    const said = [before && tests !== 'exact' && noteBreaches(desk, before), await finishIfCommitted(desk)];
    if (tests && /^(?:research|baseline|red|green)$/.test(step)) {
      const isSeen = tests === 'exact' && result.outcome !== 'unknown';
      const run = {
        command: redact(call.command.trim()),
        cwd: call.cwd,
        passed: result.outcome === 'success',
        isSuite,
      };
      const seen = { exitCode: result.exitCode, output: excerpt(result.output), at: host.now() };
      if (isSeen) desk.offer({ type: 'tests-ran', run: { ...run, ...seen, witness: 'harness' } });
      if (desk.step !== step) said.push(`That run is recorded. ${headline(desk)} ${guidanceOf(desk)}`);
      else if (!isSeen && step !== 'research' && context.mayRefuse(`flow-gates:unseen:${flow.id}:${step}`, 1)) {
        said.push('The flow could not see the exit status of those tests. `tack flow next` runs and records them.');
      }
    }
    return said.some(Boolean) ? { context: said.filter(Boolean).join(' ') } : undefined;
  });
}

function suiteOf({ host, config }: HookContext) {
  try {
    return listChecks(host, config).filter(({ kind }) => kind === 'test');
  } catch {
    // `tack flow next` reports what is wrong with [checks].
    return [];
  }
}
