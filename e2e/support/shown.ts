// What the app shows of a world. It is asked once of a release's code and stored, then of ours in a test.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { connect } from '../cli/connect';
import type { World } from './world';

export type Api = ReturnType<typeof connect>;
export type Code = Awaited<ReturnType<typeof loadCode>>;

const MODULES = [
  'core/run/progress',
  'core/run/replay',
  'core/run/resume',
  'core/run/summary',
  'main/desktop/window-state',
  'main/projects/programs',
  'main/projects/project',
  'main/runs/store',
];

const ITEM_FIELDS = [
  'key',
  'title',
  'status',
  'stage',
  'phase',
  'visits',
  'returns',
  'attempts',
  'question',
  'trouble',
  'evidence',
  'checks',
  'notes',
  'summary',
  'commits',
  'stat',
  'left',
  'branch',
];

/** All that these modules of a checkout export. */
export async function loadCode(checkout: string, modules = MODULES) {
  const code = {};
  for (const name of modules) Object.assign(code, await import(/* @vite-ignore */ join(checkout, 'src', `${name}.ts`)));
  return code as Record<string, CallableFunction & NewableFunction>;
}

/** An absent field is null, so that one which appears later is a difference. */
const pick = (from: object, fields: string[]) => Object.fromEntries(fields.map((key) => [key, from[key] ?? null]));
const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));
const orRefusal = <T>(answer: Promise<T>) => answer.catch((error: Error) => ({ refused: error.message }));

async function firstOf<T>(open: (options: { signal: AbortSignal }) => Promise<AsyncIterator<T>>): Promise<T> {
  const watching = new AbortController();
  const stream = await open({ signal: watching.signal });
  const { value } = await stream.next();
  watching.abort();
  await stream.return?.();
  return value;
}

export async function shownOfRun(code: Code, api: Api, world: World, ref: { project: string; run: string }) {
  const state = new code.RunStore(world.data, ref.project).load(ref.run);
  const history = new code.History();
  for (const event of (await firstOf((options) => api.runs.watch(ref, options))).events) history.add(event);
  const report = await api.sharing.export({ ...ref, kind: 'report', file: join(world.dir, 'report.md') });

  const items = [];
  for (const item of state.tasks) {
    const [files, diff] = await Promise.all([
      orRefusal(api.changes.files({ ...ref, item: item.key })),
      orRefusal(api.runs.diff({ ...ref, item: item.key })),
    ]);
    const returns = Object.keys(item.returns ?? {}).length ? item.returns : undefined;
    items.push({
      ...pick({ left: [], visits: item.tries, attempts: item.retries, ...item, returns }, ITEM_FIELDS),
      files,
      diff,
    });
  }
  const sessions = [];
  for (const { tryNumber, ...session } of state.jobs ?? state.sessions) {
    const inSession = { ...ref, session: session.id };
    const { text } = await api.sessions.read({ ...inSession, offset: 0 });
    const diff = session.kind === 'turn' ? await orRefusal(api.replay.diff(inSession)) : undefined;
    sessions.push({ visit: tryNumber, ...session, terminal: text, diff });
  }
  return asJson({
    summary: code.summarise(state),
    summaryInWindow: code.summarise(code.interrupt(history.state)),
    progress: code.progressOf(state),
    activity: history.activity.map((line) => pick(line, ['tone', 'text', 'detail'])),
    markers: history.markers,
    spans: state.spans,
    waits: state.waits,
    items,
    sessions,
    report: readFileSync(report.file, 'utf8'),
  });
}

/** The project's runs, newest first, and the replays that were opened from files. */
export async function shownOfRuns(code: Code, api: Api, world: World) {
  const { runs, unreadable } = await api.runs.list({ project: world.project });
  const shown = [];
  for (const { project, id } of [...runs, ...(await api.sharing.opened())])
    shown.push(await shownOfRun(code, api, world, { project, run: id }));
  return { runs: shown, unreadable };
}

/** An opened file's id comes from its path and time, so it is left out. */
export async function shownOfExport(code: Code, api: Api, world: World, file: string) {
  const ref = await api.sharing.open({ file });
  return JSON.parse(JSON.stringify(await shownOfRun(code, api, world, ref)).replaceAll(ref.run, 'RUN'));
}

export async function shownOfTemplate(api: Api, { project }: World, file: string) {
  return asJson(await api.builder.previewImport({ project, content: readFileSync(file, 'utf8') }));
}

export async function shownOfRecords(code: Code, api: Api, { project, data }: World) {
  const flows = [];
  for (const { name } of await api.flows.list({ project }))
    flows.push(pick(await api.flows.get({ project, flow: name }), ['name', 'commands', 'approved']));
  return asJson({
    settings: code.readSettings(data, project),
    flows,
    posts: await firstOf((options) => api.posts.watch({ project }, options)),
    recent: (await api.app.overview()).recent,
    window: code.readWindowState(join(data, 'window.json'), [{ x: 0, y: 0, width: 1920, height: 1080 }]),
    programs: code.chosenPrograms(data),
    server: pick(await firstOf((options) => api.server.watch(undefined, options)), ['enabled', 'port']),
    trash: await api.trash.list({ project }),
    deletedRuns: (await api.storage.read({ project })).deleted,
  });
}
