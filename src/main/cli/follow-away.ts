// A command follows a run on another computer by its journal here, whichever process brings that up to date.
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunRef } from '../../core/api/desktop';
import { messageOf } from '../../core/problem';
import { staysThere } from '../../core/remote/placing';
import { apply } from '../../core/run/apply';
import { isActive, jobIdOf, type RunState } from '../../core/run/state';
import type { Host } from '../api/host';
import { type Echo, jobFolder } from '../engine/context';
import type { Listener } from '../engine/driver';
import { JournalReader } from '../engine/journal';
import { readRecording } from '../engine/playback';
import { remoteOf } from '../remote/remote';
import { awayOf } from '../runs/away';
import { clientOf } from './client';

const POLL_MS = 100;

export interface Watcher {
  /** The events up to this one have been shown. */
  shown: number;
  listener: Listener;
  echo?: Echo;
  say(text: string): void;
}

/** Until the run is back and has halted. Ctrl-C stops the run. Any other signal ends only the command. */
export async function followAway(host: Host, ref: RunRef, { shown, listener, echo, say }: Watcher): Promise<RunState> {
  const runs = host.engine.runs(ref.project);
  const folder = runs.folderOf(ref.run);
  const reader = new JournalReader(folder);
  const offsets = new Map<number, number>();
  let [state, wasLost, refusal]: [RunState | undefined, boolean, string | undefined] = [undefined, false, undefined];
  const stop = (): void =>
    void clientOf(host)
      .runs.stop(ref)
      .catch((error: unknown) => {
        refusal = `The run was not stopped. ${messageOf(error)}`;
      });
  process.once('SIGINT', stop);
  try {
    for (; ; await sleep(POLL_MS)) {
      if (refusal) throw new Error(refusal);
      const away = awayOf(folder);
      const isBack = !away && !runs.isLive(ref.run);
      if (away) remoteOf(host.engine).follow(ref);
      for (const event of reader.next()) {
        const before = state;
        state = apply(before, event);
        if (event.seq <= shown) continue;
        const job = event.type === 'step-started' && echo && jobIdOf(event.step);
        if (job) offsets.set(job, 0);
        listener(event, before, state);
      }
      for (const [job, offset] of offsets) {
        const chunk = await readRecording(jobFolder(folder, job), offset, false);
        echo?.(chunk.text);
        if (state?.jobs[job - 1]?.status === 'running') offsets.set(job, chunk.offset);
        else offsets.delete(job);
      }
      if (away && Boolean(away.lostAt) !== wasLost) {
        wasLost = !wasLost;
        const lost = `${away.trouble ?? `${away.host} is out of reach.`} The run goes on there. Trying again`;
        say(wasLost ? lost : `${away.host} is in reach again`);
      }
      // A schedule's run may stay there, to wait for the person or for its pull requests.
      const isStaying = away?.isFound && state && !isActive(state.status) && staysThere(state);
      if (isBack || isStaying) return runs.load(ref.run);
    }
  } finally {
    process.off('SIGINT', stop);
  }
}
