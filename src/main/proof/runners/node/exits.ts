import { quietly, tell } from '../hook/tell';
import { pathOf } from './loaded';
import { mainScript } from './main-script';

/** Jest wraps `process.exit`, so the caller is the frame after its own. */
const JEST_WRAPPER = /[\\/]node_modules[\\/]jest-runner[\\/]/;

/** `process.exit` calls its listeners itself, so the caller is still on the stack. */
export function watchExits(): void {
  process.on('exit', (code) => {
    const caller = Number(code) === 0 ? quietly(callerOfExit) : undefined;
    if (caller && caller !== mainScript) tell({ exit: caller });
  });
}

function callerOfExit(): string | undefined {
  const files = filesOnStack();
  const exit = files.indexOf('node:internal/process/per_thread');
  if (exit < 0) return undefined;
  const caller = files.slice(exit + 1).find((file) => file && !JEST_WRAPPER.test(file));
  return caller && pathOf(caller);
}

export function filesOnStack(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.stackTraceLimit = 40;
    Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName() ?? '');
    return new Error().stack as unknown as string[];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}
