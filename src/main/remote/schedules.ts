// Schedules that live on other computers: saving and steering them, finding their runs, and keeping their commit fresh.
import { existsSync } from 'node:fs';
import * as z from 'zod';
import type { Api } from '../../core/api/contract';
import type { RunRef } from '../../core/api/desktop';
import type { Kit } from '../../core/api/remote';
import type { Saving, ScheduleView } from '../../core/api/schedules';
import { issueQueryOf } from '../../core/formats/tasks/issues/query';
import { Problem } from '../../core/problem';
import { unfitForSending } from '../../core/remote/placing';
import type { Repository, RunSettings } from '../../core/run/spec';
import { isActive } from '../../core/run/state';
import { choicesSchema, type SavedRequest } from '../../core/schedule/schedule';
import { loadFlow } from '../flows/load';
import { builtInFlow } from '../flows/templates';
import { projectHome, readProject, readSettings } from '../projects/project';
import { awayIn } from '../runs/away';
import type { Engine } from '../runs/engine';
import { checkedRequest } from '../schedules/requests';
import { attempt } from '../system/attempt';
import { amidChanges } from '../system/files';
import { logOf } from '../system/git/commits';
import { branchTip } from '../system/git/refs';
import { tokenOf, withLock } from '../system/lock';
import { readTaskFile, taskFileName } from '../tasks/files';
import { checkoutOfRepository } from '../workspace/places';
import { privateRepository, recordFolder } from '../workspace/private-repository';
import { adoptRun } from './found-run';
import { type Contents, digestsOf, filesOfFlow, filesOfTasks, kitOf } from './kit';
import type { Links } from './links';
import { nameOfPlace, type Place, readPlaces, savePlace, viewSchema } from './places';
import { type Errand, openCopy, remoteLocks } from './sending';

const SYNC_MS = 10_000;
const KEPT_ENTRIES = 20;

type Home = Awaited<ReturnType<typeof readProject>> & { repository: Repository };

export class SchedulesElsewhere {
  /** By place. */
  private readonly syncs = new Map<string, { at: number; isGoing: boolean }>();

  constructor(
    private readonly engine: Engine,
    private readonly links: Links,
    private readonly follow: (ref: RunRef) => Promise<void>,
  ) {}

  /** As they were last seen. */
  list(project: string): ScheduleView[] {
    const places = readPlaces(this.engine.home, project).filter(({ schedules }) => schedules.length);
    const runs = new Map(
      places.length
        ? this.engine
            .runs(project)
            .list()
            .runs.map((run) => [run.id, run])
        : [],
    );
    return places.flatMap(({ host, schedules, sent, lostAt }) =>
      schedules.map((schedule) => ({
        ...schedule,
        project,
        place: { host, lostAt, start: sent && { branch: sent.branch, subject: sent.subject, at: sent.at } },
        history: schedule.history.map((entry) => ({ ...entry, summary: runs.get(entry.run ?? '') })),
      })),
    );
  }

  hostOf(project: string, schedule: string | undefined): string | undefined {
    return readPlaces(this.engine.home, project).find(({ saved }) => schedule && Object.hasOwn(saved, schedule))?.host;
  }

  async save(host: string, given: Saving, { host: _, ...flags }: Partial<RunSettings>): Promise<ScheduleView> {
    const { engine } = this;
    const { project } = given;
    const isTracker = given.request.kind === 'tasks' && issueQueryOf(given.request.file);
    // A tracker is read there, with that computer's token.
    const request = isTracker ? given.request : await checkedRequest(engine, project, given.request);
    const flow = request.kind === 'flow' ? loadFlow(project, request.flow).flow : builtInFlow('task-graph');
    const deliver = flags.deliver ?? given.settings?.deliver ?? readSettings(engine.home, project).deliver;
    const unfit = unfitForSending(flow, deliver, host);
    if (unfit) throw new Problem(unfit);

    let id = '';
    await this.withPlace({ project, host }, async (place, errand) => {
      const { there, kit } = await this.pack(place, errand, await this.home(project), request);
      const saving = { ...given, project: there, request, host: undefined };
      id = viewSchema.parse(
        await errand.call((api) => api.remote.saveSchedule({ project: there, saving, flags, kit })),
      ).id;
      const kept = Object.entries(place.saved[id]?.settings ?? {}).filter(
        ([name]) => !given.settings || !(name in choicesSchema.shape),
      );
      const { runBudgetUsd: _budget, ...settings } = { ...Object.fromEntries(kept), ...given.settings, ...flags };
      Object.assign(place, { there, saved: { ...place.saved, [id]: { request, settings } } });
      await this.update(place, errand);
    });
    return this.viewOf(project, id);
  }

  viewOf(project: string, schedule: string): ScheduleView {
    const view = this.list(project).find(({ id }) => id === schedule);
    if (!view) throw new Problem(`This project has no schedule "${schedule}".`, 'not-found');
    return view;
  }

  /** `act` is given the project's copy there. */
  steer<T>(project: string, host: string, act: (api: Api, project: string) => Promise<T>): Promise<T> {
    return this.withPlace({ project, host }, async (place, errand) => {
      await this.update(place, errand);
      const outcome = await errand.call((api) => act(api, place.there));
      place.hasRuns = true;
      await this.update(place, errand);
      return outcome;
    });
  }

  /** Gives the runs that it has found. A computer that is out of reach is noted as such. */
  async sync(project: string): Promise<RunRef[]> {
    return (await Promise.all(readPlaces(this.engine.home, project).map((place) => this.syncPlace(place)))).flat();
  }

  keepFresh(isUrgent: boolean): void {
    for (const place of readPlaces(this.engine.home)) {
      const name = nameOfPlace(this.engine.home, place);
      const last = this.syncs.get(name);
      if (last && (last.isGoing || (!isUrgent && Date.now() - last.at < SYNC_MS))) continue;
      this.syncs.set(name, { at: Date.now(), isGoing: true });
      void this.syncPlace(place).then(() => this.syncs.set(name, { at: Date.now(), isGoing: false }));
    }
  }

  private async syncPlace(known: Place): Promise<RunRef[]> {
    if ((known.schedules.length === 0 && !known.hasRuns) || !existsSync(known.project)) return [];
    const sync = (place: Place, errand: Errand): Promise<RunRef[]> =>
      this.update(place, errand).catch(() => {
        place.lostAt ??= Date.now();
        return [];
      });
    return this.withPlace(known, sync).catch(() => []);
  }

  private withPlace<T>(
    { project, host }: Pick<Place, 'project' | 'host'>,
    work: (place: Place, errand: Errand) => Promise<T>,
  ): Promise<T> {
    const { engine } = this;
    return withLock(remoteLocks(engine.home), nameOfPlace(engine.home, { project, host }), async () => {
      const known = readPlaces(engine.home, project).find((each) => each.host === host);
      const place = known ?? { host, project, there: '', saved: {}, schedules: [], hasRuns: false };
      const before = JSON.stringify(place);
      return work(place, { engine, host, call: this.links.to(host) }).finally(() => {
        if (JSON.stringify(place) !== before) savePlace(engine.home, place);
      });
    });
  }

  private async update(place: Place, errand: Errand): Promise<RunRef[]> {
    const { engine, call } = errand;
    const { project, there } = place;
    const listed = await call((api) => api.schedules.list({ project: there }));
    const started = await call((api) => api.remote.scheduled({ project: there }));
    const home = await this.home(project);
    const found = started.flatMap((event) => attempt(() => adoptRun(engine, place, home, event)) ?? []);
    await Promise.all(found.map(this.follow));
    const schedules = z
      .array(viewSchema)
      .parse(listed.schedules)
      .filter(({ id }) => Object.hasOwn(place.saved, id));
    place.schedules = schedules.map((each) => ({ ...each, history: each.history.slice(0, KEPT_ENTRIES) }));
    place.lostAt = undefined;
    // What has come back since may have ticked the files, or may have left them as they were.
    if (place.sent && (started.length || place.hasRuns)) place.sent = { ...place.sent, stamp: '' };
    place.hasRuns = started.length > 0;
    if (schedules.length) await this.refresh(place, errand, home);
    return found;
  }

  /** Not while a run is being delivered, whose tasks are not ticked yet. */
  private async refresh(place: Place, errand: Errand, home: Home): Promise<void> {
    const runs = this.engine.runs(place.project);
    const isDelivering =
      awayIn(runs.runsFolder).some(({ stage }) => stage === 'back') ||
      runs.list().runs.some(({ status, schedule, away }) => schedule && isActive(status) && !away);
    if (isDelivering) return;
    const { kit, stamp } = await this.kitOf(place, home);
    if (stamp === place.sent?.stamp) return;
    const checkout = checkoutOfRepository(home.repository, await this.engine.env);
    const project = await openCopy(errand, place.project, home.repository, { checkout, commits: [kit.commit] });
    if (!(await errand.call((api) => api.remote.refresh({ project, kit })))) return;
    const subject = (await logOf(checkout, kit.commit))[0]?.message.split('\n', 1).join('') ?? '';
    place.sent = {
      stamp,
      branch: kit.branch,
      commit: kit.commit,
      subject,
      at: Date.now(),
      files: digestsOf(kit.files),
    };
  }

  private async pack(
    place: Place,
    errand: Errand,
    home: Home,
    request: SavedRequest,
  ): Promise<{ there: string; kit: Kit }> {
    const { kit } = await this.kitOf(place, home, request);
    const checkout = checkoutOfRepository(home.repository, await this.engine.env);
    return { there: await openCopy(errand, place.project, home.repository, { checkout, commits: [kit.commit] }), kit };
  }

  private async kitOf(place: Place, { repository }: Home, more?: SavedRequest): Promise<{ kit: Kit; stamp: string }> {
    const [{ engine }, { project }] = [this, place];
    const [env, runs] = [await engine.env, engine.runs(project)];
    if (repository.gitDir)
      await withLock(runs.lockFolder, 'beginning', async () => {
        if (!runs.list().runs.some(({ status, away }) => isActive(status) && !away))
          await amidChanges(() => recordFolder(repository, engine.home, env));
      });
    const commit = await branchTip(checkoutOfRepository(repository, env), repository.branch);
    if (!commit) throw new Problem('This project has no commit to start from.');
    const requests = [...place.schedules.flatMap(({ id }) => place.saved[id]?.request ?? []), ...(more ? [more] : [])];
    const contents: Contents = {
      paths: requests.flatMap((request) => attempt(() => filesOfRequest(project, request)) ?? []),
      texts: requests.map((request) => ('task' in request && request.task) || ''),
    };
    const kit = await kitOf(engine, { project, repository, commit }, contents);
    return { kit, stamp: tokenOf(JSON.stringify(kit)) };
  }

  private async home(path: string): Promise<Home> {
    const { home, env } = this.engine;
    const project = await readProject(home, path, await env);
    if (project.lack === 'git') throw new Problem('Work goes to another computer by Git, which is not installed.');
    if (project.obstacle) throw new Problem(project.obstacle);
    return { ...project, repository: project.repository ?? privateRepository(projectHome(home, path), path) };
  }
}

function filesOfRequest(project: string, request: SavedRequest): string[] {
  switch (request.kind) {
    case 'task':
      return [];
    case 'workflow':
      return ['PROMPT.md'];
    case 'flow':
      return filesOfFlow(project, loadFlow(project, request.flow).flow, []);
    case 'tasks': {
      if (issueQueryOf(request.file)) return [];
      const file = taskFileName(project, request.file);
      return filesOfTasks(project, file, readTaskFile(project, file, { ...request, allowEmpty: true }).tasks);
    }
  }
}
