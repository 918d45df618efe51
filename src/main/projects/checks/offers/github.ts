import { quoted } from '../../../system/quoting';
import { type Folder, listOf, type Table, tableOf } from '../../../workspace/setup/folder';
import { readYaml } from '../files';
import type { Step } from './types';

export function githubSteps(root: Folder, file: string): Step[] {
  const workflow = readYaml(root, file);
  const jobs = Object.values(tableOf(workflow.jobs)).map((job) => tableOf(job));
  return jobs.filter(worksHere).flatMap((job) => {
    const defaults = { ...tableOf(workflow, 'defaults', 'run'), ...tableOf(job, 'defaults', 'run') };
    return listOf(job.steps).flatMap((each) => stepOf(root, { ...defaults, ...tableOf(each) }) ?? []);
  });
}

/** Not one that deploys, that needs secrets, that may fail, or that is about another repository. */
function worksHere(job: Table): boolean {
  const isElsewhere = listOf(job.steps).some((step) => {
    const { repository, path, ref } = tableOf(step, 'with');
    const isPullRequest = String(ref).includes('pull_request');
    return String(tableOf(step).uses).startsWith('actions/checkout') && repository && !path && !isPullRequest;
  });
  const needsSecrets = /\bsecrets\./.test(JSON.stringify(job.env ?? ''));
  return !job.environment && !needsSecrets && !isElsewhere && job['continue-on-error'] !== true;
}

function stepOf(root: Folder, step: Table): Step | undefined {
  const { run, env, shell = 'sh', 'working-directory': way = '.' } = step;
  if (typeof run !== 'string' || step['continue-on-error'] === true || !/^(ba)?sh\b/.test(String(shell)))
    return undefined;
  if (JSON.stringify([run, env, way]).includes('${{')) return undefined;
  const variables = Object.entries(tableOf(env))
    .filter(([name]) => /^\w+$/.test(name) && name !== 'CI')
    .map(([name, value]) => `${name}=${quoted(String(value))}`);
  return { script: run, folder: root.child(String(way)), variables };
}
