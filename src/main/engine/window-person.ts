import type { Mirror } from './mirror';
import type { Controls, Person, Screen } from './person';

/** The person in the window, who can attend any number of tries, and may look away or reload meanwhile. */
export class WindowPerson implements Person {
  private readonly turns = new Map<string, { controls: Controls; mirror: Mirror }>();
  private mirrors?: typeof import('./mirror');

  canAttend(): boolean {
    return true;
  }

  /** A mirror brings a terminal emulator along, which would slow the window's start. */
  async prepare(): Promise<void> {
    this.mirrors = await import('./mirror');
  }

  attend(sessionFolder: string, controls: Controls): Screen {
    if (!this.mirrors) throw new Error('The window was not prepared for a terminal');
    const mirror = new this.mirrors.Mirror(controls.type);
    this.turns.set(sessionFolder, { controls, mirror });
    return {
      show: (output, offset) => mirror.show(output, offset),
      resized: (size, offset) => mirror.resize(size, offset),
      close: () => {
        this.turns.delete(sessionFolder);
        mirror.close();
      },
    };
  }

  /** Undefined once the try has ended. */
  find(sessionFolder: string): { controls: Controls; mirror: Mirror } | undefined {
    return this.turns.get(sessionFolder);
  }
}
