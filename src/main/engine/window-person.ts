import { Mirror } from './mirror';
import type { Attended, Controls, Person, Screen } from './person';

/** The person in the window, who can attend any number of tries, and may look away or reload meanwhile. */
export class WindowPerson implements Person {
  private readonly tries = new Map<string, Attended>();

  canAttend(): boolean {
    return true;
  }

  attend(jobFolder: string, controls: Controls): Screen {
    const mirror = new Mirror(controls.type);
    this.tries.set(jobFolder, { controls, mirror });
    return {
      show: (output, offset) => mirror.show(output, offset),
      resized: (size, offset) => mirror.resize(size, offset),
      close: () => {
        this.tries.delete(jobFolder);
        mirror.close();
      },
    };
  }

  find(jobFolder: string): Attended | undefined {
    return this.tries.get(jobFolder);
  }
}
