import type { Loop } from '../../core/flow/flow';
import type { Controls, Person, Screen } from '../engine/person';
import { printActivity } from './terminal';

/** As a terminal sends them plainly, and in the two extended keyboard protocols that an agent may switch on. */
const FINISH_KEYS = ['\x1d', '\x1b[93;5u', '\x1b[27;5;93~'];
const STOP_KEYS = ['\x1c', '\x1b[92;5u', '\x1b[27;5;92~'];
/** For an agent that was ended before it could tidy up: colours, cursor, paste brackets, focus and mouse reports. */
const RESTORE = '\x1b[0m\x1b[?25h\x1b[?2004;1004;1000;1002;1003;1006l\r\n';

/** The person at a real terminal, which one agent at a time can have. */
export class Keyboard implements Person {
  /** Set while an agent has the terminal. */
  private postponed?: (() => void)[];

  static ifPresent(): Keyboard | undefined {
    return process.stdin.isTTY && process.stdout.isTTY ? new Keyboard() : undefined;
  }

  canAttend(loop: Loop): boolean {
    return loop.maxAgents === 1 && !this.postponed;
  }

  /** Holds back printing that would land in the middle of an agent's screen. */
  whenFree(print: () => void): void {
    if (this.postponed) this.postponed.push(print);
    else print();
  }

  attend(_jobFolder: string, controls: Controls): Screen {
    const { stdin, stdout } = process;
    const postponed: (() => void)[] = [];
    this.postponed = postponed;
    const onKeys = (keys: string): void => {
      if (FINISH_KEYS.includes(keys)) controls.finish();
      // Ctrl-C now belongs to the agent.
      else if (STOP_KEYS.includes(keys)) process.kill(process.pid, 'SIGINT');
      else controls.type(keys);
    };
    const onResize = (): void => {
      if (stdout.columns && stdout.rows) controls.resize({ cols: stdout.columns, rows: stdout.rows });
    };
    const ignore = (): void => undefined;

    printActivity(
      { tone: 'info', text: 'You can type to it. Ctrl-] finishes this turn, Ctrl-\\ stops the run.' },
      stdout,
    );
    // A terminal that has hung up fails every call, and the run still has to stop in good order.
    stdin.on('error', ignore).setRawMode(true).setEncoding('utf8').on('data', onKeys).resume();
    stdout.on('resize', onResize);
    queueMicrotask(onResize);
    return {
      show: (output) => stdout.write(output),
      close: () => {
        stdin.setRawMode(false).off('data', onKeys).off('error', ignore).pause();
        stdout.off('resize', onResize).write(RESTORE);
        this.postponed = undefined;
        for (const print of postponed) print();
      },
    };
  }
}
