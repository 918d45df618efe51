import type { TerminalSize } from '../../../core/api/models';
import type { Runner, Running } from '../runner';
import type { Sandbox } from './sandbox';

const ENDED_BEFORE_IT_BEGAN = 143;

/** Starts each process in the sandbox, by way of `runner`. It refuses one that does not say what it may reach. */
export function inSandbox(sandbox: Sandbox, runner: Runner): Runner {
  return (launch, onOutput) => {
    let running: Running | undefined;
    let size: TerminalSize | undefined;
    let [keys, isEnded] = ['', false];

    const run = async (): Promise<number> => {
      if (!launch.reach) throw new Error(`${launch.program} was not given a place in the sandbox`);
      const { release, ...command } = await sandbox.enclose(launch, launch.cwd, launch.reach);
      try {
        if (isEnded) return ENDED_BEFORE_IT_BEGAN;
        running = runner({ ...launch, ...command }, onOutput);
        if (size) running.resize(size);
        if (keys) running.write(keys);
        return await running.finished;
      } finally {
        await release();
      }
    };
    return {
      finished: run(),
      end: () => {
        isEnded = true;
        running?.end();
      },
      write: (typed) => {
        if (running) running.write(typed);
        else keys += typed;
      },
      resize: (wanted) => {
        size = wanted;
        running?.resize(wanted);
      },
    };
  };
}
