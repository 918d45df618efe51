import Module from 'node:module';
import { quietly } from '../hook/tell';

type Compile = (this: Module, ...args: unknown[]) => unknown;

/**
 * Calls `onLoad` before each CommonJS module runs, and what that returns once the module has run.
 * It is a getter, because a wrapper would show in every stack trace.
 */
export function watchCommonJs(onLoad: (module: Module) => (() => void) | undefined): void {
  const { prototype } = Module;
  let compile: Compile = Reflect.get(prototype, '_compile');
  Object.defineProperty(prototype, '_compile', {
    configurable: true,
    enumerable: true,
    get(this: Module): Compile {
      const original = compile;
      const afterwards = this.filename && quietly(() => onLoad(this));
      if (!afterwards) return original;
      return function (...args) {
        const result = original.apply(this, args);
        quietly(afterwards);
        return result;
      };
    },
    set(this: Module, value: Compile): void {
      if (this === prototype) compile = value;
      else Object.defineProperty(this, '_compile', { value, configurable: true, enumerable: true, writable: true });
    },
  });
}
