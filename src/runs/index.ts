// What other features and the front ends use. Each function works from any process, the daemon included.
export {
  answerRequest,
  followRuns,
  resumeRun,
  sendMessage,
  settleRuns,
  stopRun,
  waitForRun,
} from './control.ts';
export { type Conversation, listConversations } from './conversations.ts';
export { COST_KEYS, type CostKey, type CostRow, costReport } from './cost.ts';
export { mergeRun } from './merge.ts';
export * from './model.ts';
export { pruneRun } from './prune.ts';
export * from './standing.ts';
export { planRun, startRun } from './start.ts';
export {
  allEvents,
  findRun,
  getRun,
  listRuns,
  pendingRequests,
  readEvents,
  runsWithWorktrees,
} from './store.ts';
export { diffRun } from './work.ts';
