// What the hooks in a check's processes and the engine agree on. The Python hooks spell the same names.
import type { TestResult } from '../../../../core/proof/report';

/** Holds the watch's folder until a runner starts, and `TAKEN` in all that the runner starts. */
export const WATCH_VARIABLE = 'RALPH_TEST_WATCH';
export const TAKEN = 'taken';

/** In the watch's folder. Every process appends to it, one `Finding` a line. */
export const FINDINGS_FILE = 'findings.jsonl';

/** In the watch's folder. Coverage tools pass over `node_modules`, so the hooks never count against a threshold. */
export const NODE_HOOKS = 'node_modules';

type Language = 'node' | 'python' | 'go' | 'rust';

/** Paths are absolute. */
export type Finding =
  | { test: TestResult }
  | { ran: string }
  /** Unless it is also known to have run, it may have run unseen, with all that it imports. */
  | { imported: string }
  | { exit: string }
  /** Which files of this language ran was followed. */
  | { watched: Language }
  /** Files of this language may have run unseen. */
  | { blind: Language }
  /** A Node process, whose ES modules are known only once it has ended by itself. */
  | { began: string; main: string }
  | { ended: string };

/** Commands that run JavaScript where no hook reaches, or where it may not write. */
export const OTHER_RUNTIMES =
  /(^|[\s/;&|("'])(bunx?|deno|docker|docker-compose|podman|--(experimental-)?permission)($|[\s"'])/;

export function requireOption(path: string): string {
  return `--require "${path.replace(/["\\]/g, '\\$&')}"`;
}

/** Where the shim of one program lies. Each has a folder to itself, so that it can leave the PATH alone. */
export function shimFolder(folder: string, program: string): string {
  return `${folder}/shims/${program}`;
}
