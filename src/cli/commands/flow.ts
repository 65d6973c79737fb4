import { Argument, Option } from '@commander-js/extra-typings';
import { FLOW_KINDS, SIZES } from '../../flow/model.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { repeated } from '../values.ts';

const actions = () => import('../flow/actions.ts');

const start = tackCommand('start', {
  summary: 'Start a flow in this working tree',
  example: 'tack flow start fix-defect "totals ignore the discount"',
  changes: true,
})
  .addArgument(new Argument('<kind>', 'the kind of work').choices(FLOW_KINDS))
  .argument('<request...>', 'what is wanted')
  .addOption(new Option('--size <size>', 'picks the steps; it rises with the real diff').choices(SIZES))
  .option('--plan <file>', 'a Markdown file to use as the plan')
  .action(async (kind, words, { size, plan }, command) =>
    (await actions()).start(terminalOf(command), { kind, request: words.join(' '), size, plan }),
  );

const status = tackCommand('status', {
  summary: 'Show the steps, the change and what comes next',
  example: 'tack flow status',
}).action(async (_, command) => (await actions()).status(terminalOf(command)));

const next = tackCommand('next', {
  summary: 'Run and record what the current step needs, and say what comes next',
  example: 'tack flow next --lesson "prices are whole cents"',
  changes: true,
})
  .option('--notes <text>', 'what the research found')
  .option('--test <command>', "a test command to run in place of the project's whole suite")
  .option('--plan <file>', 'use this Markdown file as the plan')
  .option('--lesson <text>', 'a lesson to save to memory at the end; may be repeated', repeated)
  .action(async ({ notes, test, plan, lesson }, command) =>
    (await actions()).next(terminalOf(command), { notes, test, plan, lessons: lesson }),
  );

const approve = tackCommand('approve', {
  summary: 'Approve the plan or the commit. Only a person at a terminal can',
  example: 'tack flow approve',
  changes: true,
})
  .option('--waive <reason>', 'go on without the current test, verification or review step')
  .action(async ({ waive }, command) => (await actions()).approve(terminalOf(command), waive));

const abort = tackCommand('abort', {
  summary: 'End the flow and lift its gates, leaving all files as they are',
  example: 'tack flow abort',
  changes: true,
}).action(async (_, command) => (await actions()).abort(terminalOf(command)));

const report = tackCommand('report', {
  summary: 'Print the evidence of the active or last flow as Markdown',
  example: 'tack flow report | gh pr create --fill --body-file -',
}).action(async (_, command) => (await actions()).report(terminalOf(command)));

export default tackCommand('flow', {
  group: 'Workflow',
  summary: 'Take one task through plan, test, build, review and commit, with gates that check evidence',
  example: 'tack flow start add-feature "let customers export their orders"',
})
  .addCommand(start)
  .addCommand(status, { isDefault: true })
  .addCommand(next)
  .addCommand(approve)
  .addCommand(abort)
  .addCommand(report);
