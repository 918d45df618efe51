import { createReadStream, existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { writeFile as writeAtomically } from 'atomically';
import type { ViewName } from '../../../core/flow/flow';
import { safeName } from '../../../core/flow/names';
import { VIEW_PATHS, viewPaths, WORKFLOW_PATHS } from '../../../core/flow/view-paths';
import { paragraphs } from '../../../core/formats/markdown';
import { taskLabel } from '../../../core/run/activity';
import { progressOf } from '../../../core/run/progress';
import { type Job, type RunState, taskOf } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { writesViews } from '../../../core/run/work';
import type { Environment } from '../../system/environment';
import { inside, stagingPath } from '../../system/files';
import { excludeFile } from '../../system/git/config';
import { withLock } from '../../system/lock';
import { PRIVATE_FILE, privateStream } from '../../system/private-files';
import { jobFolder, promptPath } from '../context';
import { flowFilesOf } from './flow-files';
import { HistoryView } from './history';
import { transcriptOf } from './transcript';
import { logFolder, workflowFilesOf } from './workflow-files';

const STAGED = { fsync: false, tmpCreate: stagingPath };
const FOLDERS_AND_PROGRESS: string[] = [...Object.values(VIEW_PATHS), ...WORKFLOW_PATHS.logs];

/** Writes the views that a flow asks for. They hold nothing of their own: deleted ones are written again. */
export class FileViews {
  private readonly history: HistoryView;
  /** What each file was last written from. */
  private readonly sources = new Map<string, unknown>();
  private isHidden = false;
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly runFolder: string,
    private readonly env: Environment,
  ) {
    this.history = new HistoryView(runFolder);
  }

  async write(state: RunState): Promise<void> {
    const { project, flow } = state.spec;
    await this.writeTexts(state, flowFilesOf(state));
    if (flow.views.includes('history')) await this.history.write(state);
    if (viewPaths(flow).length === 0 || !writesViews(state)) return;
    this.isHidden ||= await this.hideFromGit(state, viewPaths(flow)).then(() => true);
    await this.writeTexts(state, await this.sparing(state, workflowFilesOf(state)));
    const paths = viewPaths(flow).filter((path) => FOLDERS_AND_PROGRESS.includes(path));
    if (!paths.every((path) => existsSync(join(project, path)))) this.sources.clear();

    const put = async (path: string, source: unknown, write: (target: string) => Promise<unknown>): Promise<void> => {
      if (this.sources.get(path) === source) return;
      const target = inside(project, path);
      await mkdir(dirname(target), { recursive: true });
      await write(target);
      this.sources.set(path, source);
    };
    const wants = (view: ViewName): boolean => flow.views.includes(view);
    for (const path of paths.filter((each) => each !== VIEW_PATHS.progress))
      await put(path, true, (target) => mkdir(target, { recursive: true }));

    for (const task of wants('reflections') ? state.tasks : []) {
      if (task.status !== 'done' || task.mark) continue;
      await put(`${VIEW_PATHS.reflections}/${safeName(task.id)}.md`, task.summary ?? '', (target) =>
        writeFile(target, reflectionOf(task)),
      );
    }
    for (const [key, jobs] of endedJobs(state)) {
      const name = safeName(taskOf(state, key).id);
      const agentTry = jobs.findLast((job) => job.kind === 'turn');
      const prompt = agentTry && promptPath(jobFolder(this.runFolder, agentTry.id));
      if (wants('prompts') && prompt) {
        await put(
          `${VIEW_PATHS.prompts}/${name}.md`,
          prompt,
          async (target) => existsSync(prompt) && pipeline(createReadStream(prompt), privateStream(target)),
        );
      }
      if (wants('sessions')) {
        await put(`${VIEW_PATHS.sessions}/${name}.log`, jobs.length, (target) =>
          pipeline(transcriptOf(this.runFolder, jobs), privateStream(target)),
        );
      }
    }
    for (const job of wants('logs') ? state.jobs.filter(({ status }) => status !== 'running') : []) {
      const name = `${state.spec.id}-${String(job.id).padStart(2, '0')}-${safeName(job.stage)}-${job.kind}.log`;
      await put(`${logFolder(state)}/${name}`, true, (target) =>
        pipeline(transcriptOf(this.runFolder, [job]), privateStream(target)),
      );
    }
    if (wants('progress')) {
      // The runs of other task files stage it under the same name.
      await put(VIEW_PATHS.progress, state, (target) =>
        withLock(join(this.runFolder, '..', '..', 'lock'), 'progress', () =>
          writeAtomically(target, `${JSON.stringify(progressOf(state), null, 2)}\n`, { ...STAGED, ...PRIVATE_FILE }),
        ),
      );
    }
  }

  /** A file at the top of the project may be the person's own. Before it is first written over, a copy goes to the logs. */
  private async sparing(state: RunState, files: [string, string][]): Promise<[string, string][]> {
    for (const [path, text] of files.filter(([path, text]) => !path.includes('/') && this.texts.get(path) !== text)) {
      const present = await readFile(inside(state.spec.project, path)).catch(() => undefined);
      if (!present || [text, this.texts.get(path)].includes(present.toString())) continue;
      await writeAtomically(
        inside(state.spec.project, `${logFolder(state)}/replaced-${Date.now()}-${path}`),
        present,
        PRIVATE_FILE,
      );
    }
    return files;
  }

  private async writeTexts(state: RunState, files: [path: string, text: string][]): Promise<void> {
    for (const [path, text] of files) {
      const target = inside(state.spec.project, path);
      if (this.texts.get(path) !== text || !existsSync(target)) await writeAtomically(target, text, STAGED);
      this.texts.set(path, text);
    }
  }

  /** So that not even an agent's own `git add -A` takes them. */
  private async hideFromGit({ spec }: RunState, paths: string[]): Promise<void> {
    if (!spec.repository || spec.repository.gitDir) return;
    const { root, prefix } = spec.repository;
    const file = await excludeFile({ cwd: root, env: this.env });
    const known = existsSync(file) ? (await readFile(file, 'utf8')).split(/\r?\n/) : [];
    const literal = prefix.replace(/[\\*?[]/g, '\\$&');
    // A kill during a run's last write leaves a staged file that no later write uses up.
    const lines = [...paths.map((path) => `/${literal}${path}`), stagingPath('*')];
    const missing = lines.filter((line) => !known.includes(line));
    if (missing.length) await appendFile(file, `\n# Written by Ralph Studio\n${missing.join('\n')}\n`);
  }
}

function endedJobs(state: RunState): Map<string, Job[]> {
  const byTask = new Map<string, Job[]>();
  for (const job of state.jobs) {
    if (job.status !== 'running') byTask.set(job.item, [...(byTask.get(job.item) ?? []), job]);
  }
  return byTask;
}

function reflectionOf(task: Task): string {
  const commits = task.commits.map(({ id, subject }) => `- ${id.slice(0, 7)} ${subject}`).join('\n');
  return `${paragraphs([`# ${taskLabel(task)}`, task.summary, commits && `## Commits\n\n${commits}`, task.stat])}\n`;
}
