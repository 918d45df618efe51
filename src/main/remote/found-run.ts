// A run that a schedule began on another computer gets a folder here, and is then followed like one that was sent.
import { existsSync } from 'node:fs';
import type { RunRef } from '../../core/api/desktop';
import type { Project } from '../../core/api/models';
import { hasPlainPaths, withTheirFindings } from '../../core/remote/intake';
import { fold } from '../../core/run/apply';
import type { RunEvent } from '../../core/run/events';
import type { Repository, RunSpec } from '../../core/run/spec';
import { Journal, journalPath } from '../engine/journal';
import { saveAway, setMark } from '../runs/away';
import { needsOf } from '../runs/claims';
import type { Engine } from '../runs/engine';
import { settingsFor } from '../runs/settings';
import type { Place } from './places';

/** Undefined for one that is known already, or that no schedule of this computer can have begun. */
export function adoptRun(
  engine: Engine,
  { host, project, there, saved, sent }: Place,
  { repository, detectedChecks }: Pick<Project, 'detectedChecks'> & { repository: Repository },
  started: RunEvent,
): RunRef | undefined {
  if (started.type !== 'run-started') return undefined;
  const { id, title, flow, branch, taskOptions, notices, presets } = started.spec;
  const { schedule = '', deliver } = started.settings;
  const own = Object.hasOwn(saved, schedule) ? saved[schedule] : undefined;
  const isSound = /^\d{8}-\d{6}-[\da-f]{4}$/.test(id) && [`ralph/${id}`, `ralph-${id}`].includes(branch);
  const runs = engine.runs(project);
  if (!own || !isSound || !hasPlainPaths(flow) || existsSync(journalPath(runs.folderOf(id)))) return undefined;

  const spec: RunSpec = {
    id,
    project,
    title: String(title),
    flow,
    branch,
    taskOptions,
    notices: notices.map(String),
    detectedChecks,
    repository: { ...repository, branch: sent?.branch ?? repository.branch },
    overrides: { ...own.settings, runBudgetUsd: Number(started.settings.runBudgetUsd), schedule, host },
    presets: {
      ...(presets?.context && { context: String(presets.context) }),
      ...(presets?.pullPer && { pullPer: presets.pullPer }),
    },
  };
  const wanted = settingsFor(engine.home, spec);
  const settings = withTheirFindings({ ...wanted, deliver: deliver === 'pr' ? 'pr' : 'branch' }, started.settings);
  const events: RunEvent[] = [{ seq: 1, at: Number(started.at), type: 'run-started', spec, settings }];
  const [folder, needs] = [runs.folderOf(id), needsOf(fold(events))];
  const purposes = needs.map(({ purpose }) => purpose);
  const { commit, files } = sent ?? {};
  // The record comes first, so that the run never looks interrupted.
  saveAway(folder, {
    host,
    project,
    run: id,
    sitting: id,
    stage: 'there',
    there,
    purposes,
    commit,
    files,
    isFound: true,
  });
  setMark(folder, 'owes-adding', wanted.deliver === 'merge');
  Journal.create(folder, events);
  return { project, run: id };
}
