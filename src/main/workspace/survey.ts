// What the person's folder holds when a run starts or resumes. It is only read.
import { existsSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Environment } from '../system/environment';
import { amidChanges, relativeWithin } from '../system/files';
import { type GitConfig, readConfig } from '../system/git/config';
import type { Checkout } from '../system/git/git';
import { mergeCommits } from '../system/git/merge';
import { listRefs, unfinishedOperation } from '../system/git/refs';
import { covers, type DirtyPath, status } from '../system/git/status';
import { filesOf } from '../system/git/submodules';
import { entriesOnDisk, snapshot } from '../system/git/trees';
import { PRIVATE_FILE } from '../system/private-files';
import { localFiles } from './copies';
import { sortNewFiles } from './file-kinds';
import { projectCheckout, type RunContext, repositoryOf, storeCheckout, storeFolder, type TaskContext } from './places';
import { openRunBranch } from './run-branch';

export interface Survey {
  /** Their uncommitted edits, as a snapshot on top of the commit that they were on. */
  edits?: { base: string; commit: string; paths: string[] };
  /** From the repository's root. */
  copies: string[];
  config: GitConfig;
  /** Their branches and tags, by full name. */
  refs: Map<string, string>;
}

interface Surveying {
  survey(): Promise<Survey>;
}

export type WorkContext = TaskContext & Surveying;

/** Looks once for all of a run's tasks. */
export class Surveyor implements Surveying {
  private taken?: Promise<Survey>;

  constructor(private readonly context: () => RunContext) {}

  survey(): Promise<Survey> {
    const context = this.context();
    const sign = join(storeFolder(context.runFolder), 'surveyed');
    // Its snapshot is in the store, which goes if the data folder is deleted.
    if (!this.taken || !existsSync(sign)) {
      storeCheckout(context);
      writeFileSync(sign, '', PRIVATE_FILE);
      this.taken = amidChanges(() => takeSurvey(context));
      this.taken.catch(() => this.forget());
    }
    return this.taken;
  }

  forget(): void {
    this.taken = undefined;
  }
}

/** The same for a run that is not going, which must not be given a branch. */
export function lookAround(context: RunContext): Promise<Survey> {
  return amidChanges(() => takeSurvey(context, false));
}

async function takeSurvey(context: RunContext, opensBranch = true): Promise<Survey> {
  const [project, store] = [projectCheckout(context), storeCheckout(context)];
  const { root, prefix } = repositoryOf(context.state);
  const [{ head, dirty, ignored }, config, refs] = await Promise.all([
    status(project, 'files', 'edits'),
    readConfig(project),
    listRefs(project, ['refs/heads', 'refs/remotes', 'refs/tags', 'refs/replace']).then(async (listed) => {
      if (opensBranch) await openRunBranch(context, listed);
      return listed;
    }),
  ]);
  const isOurs = covers([relativeWithin(root, join(context.runFolder, '../../../..')) || []].flat());
  // Half a merge is not an edit.
  const isMerging = unfinishedOperation(project) || dirty.some((each) => each.isUnmerged);
  const changed = dirty.filter(({ path }) => !isOurs(path));
  const added = changed.filter((each) => each.isNew).map(({ path }) => path);
  const { committable, leftOut } = await sortNewFiles(store, head, added);
  // A pull request holds only what has been shared and the run's own work, so nothing may be built on their edits.
  // The same goes for what workers get.
  const isShared = context.state.deliver === 'pr' || Boolean(context.state.settings.workers);
  const paths =
    isMerging || isShared ? [] : [...changed.filter((each) => !each.isNew).map(({ path }) => path), ...committable];
  const entries = await entriesOnDisk(store, head, paths);

  const repositories = leftOut.filter(({ why }) => why === 'repository').map(({ path }) => path);
  const local = [...ignored.filter((path) => !isOurs(path)), ...repositories];
  const chosen = context.state.settings.copyFiles
    ?.map((path) => posix.join(prefix, path).replace(/\/$/, ''))
    .filter((path) => path !== '.');
  // Husky keeps the scripts that start its hooks out of git.
  const isHook = covers([config.hooksPath ? posix.normalize(config.hooksPath) : []].flat());
  const copies = [
    ...(chosen ?? localFiles(root, prefix, local).flatMap(({ path, isUsual }) => (isUsual ? path : []))),
    ...leftOut.filter(({ why }) => why === 'large' || (why === 'secret' && !chosen)).map(({ path }) => path),
    ...ignored.filter(isHook).map((path) => path.replace(/\/$/, '')),
    ...(await editsInSubmodules(root, isShared ? [] : changed, context.env)),
  ];
  const commit = await snapshot(store, head, entries);
  return { edits: entries.size ? { base: head, commit, paths: [...entries.keys()] } : undefined, copies, config, refs };
}

async function editsInSubmodules(root: string, dirty: DirtyPath[], env: Environment): Promise<string[]> {
  const modules = dirty.filter(({ path, isSubmodule }) => isSubmodule && existsSync(join(root, path, '.git')));
  const lists = modules.map(async ({ path }) =>
    (await filesOf({ cwd: join(root, path), env }, 'HEAD', 'edits')).map((file) => `${path}/${file}`),
  );
  return (await Promise.all(lists)).flat();
}

/** A snapshot of a commit with the person's edits laid over it. Where they no longer fit, the commit stands. */
export async function withEdits(store: Checkout, { edits }: Survey, commit: string): Promise<string> {
  if (!edits) return commit;
  if (commit === edits.base) return edits.commit;
  const sides = { base: edits.base, ours: commit, theirs: edits.commit };
  return (await mergeCommits(store, sides, { favour: 'ours' })).commit;
}
