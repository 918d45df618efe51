import type { Flow, ViewName } from './flow';

/** Where each view that has files of its own lives in the project. */
export const VIEW_PATHS = {
  progress: '.ralph/progress.json',
  reflections: '.ralph/reflections',
  prompts: '.ralph/prompts',
  sessions: '.ralph/sessions',
} as const;

/** Holds the task files that agents have planned. */
export const PLANS_FOLDER = '.ralph/plans';

export const WORKFLOW_PATHS = {
  plan: ['PLAN.md', '.agent/tmp/plan.xml'],
  issues: ['ISSUES.md', '.agent/tmp/issues.xml'],
  checkpoints: ['.agent/checkpoint.json', '.agent/tmp/commit_message.xml'],
  logs: ['.agent/logs'],
} as const;

export const ALL_VIEW_PATHS: string[] = [...Object.values(VIEW_PATHS), ...Object.values(WORKFLOW_PATHS).flat()];

export function viewPaths(flow: Flow): string[] {
  const paths: Partial<Record<ViewName, string | readonly string[]>> = { ...VIEW_PATHS, ...WORKFLOW_PATHS };
  return flow.views.flatMap((view) => paths[view] ?? []);
}
