import { createReadStream, mkdirSync } from 'node:fs';
import { parse } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { RunRef } from '../../core/api/desktop';
import { CastReader } from '../../core/formats/asciicast';
import { RECORDING_FLOW } from '../../core/formats/shared-files';
import type { Fact, RunEvent } from '../../core/run/events';
import { judgeAll } from '../../core/run/judge';
import { titleOf } from '../../core/run/run-name';
import { taskKey } from '../../core/run/task';
import { jobFolder } from '../engine/context';
import { castPath } from '../engine/recorder';
import { seal } from '../engine/replay/stored-index';
import { builtInFlow } from '../flows/templates';
import { bareSpec, settingsFor } from '../runs/settings';
import { privateStream } from '../system/private-files';
import { asVersion3 } from './casts';

/** Puts an asciicast in a run's folder, and gives the journal of a run that has it as its only job. */
export async function adoptCast(home: string, file: string, folder: string, ref: RunRef): Promise<RunEvent[]> {
  const [session, reader] = [jobFolder(folder, 1), new CastReader()];
  mkdirSync(session, { recursive: true });
  await pipeline(asVersion3(createReadStream(file), { reader }), privateStream(castPath(session)));
  await seal(session);

  const title = titleOf(reader.header.title ?? '') || parse(file).name;
  const flow = { ...builtInFlow('verified-task'), name: RECORDING_FLOW };
  const spec = { ...bareSpec(ref.project, flow), id: ref.run, title };
  const loop = flow.loops[0]?.key ?? '';
  const item = taskKey(loop, 'recording');
  const opening: Fact[] = [
    { type: 'run-started', spec, settings: settingsFor(home, spec) },
    { type: 'items-listed', loop, items: [{ id: 'recording', title, text: '', needs: [] }], removed: [] },
    { type: 'step-started', item, step: { kind: 'turn', session: 1, agent: 'command' } },
    // An interactive try is drawn at its recorded size, which a full-screen program needs.
    { type: 'turn-attended', item },
  ];
  const closing: Fact[] = [
    { type: 'turn-ended', item, tools: {} },
    { type: 'loop-completed', loop },
    { type: 'run-halted', status: 'done' },
  ];
  const length = Math.ceil(reader.seconds * 1000) + 1;
  const stated = Math.round((reader.header.timestamp ?? 0) * 1000);
  const start = stated > 0 && stated < Date.now() ? stated : Date.now() - length;
  const { events, state } = judgeAll(opening, start);
  return [...events, ...judgeAll(closing, start + length, { state, seq: events.length }).events];
}
