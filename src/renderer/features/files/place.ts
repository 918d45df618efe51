import { createContext, useContext } from 'react';
import type { FilePlace } from '../../../core/api/named-files';
import { currentProject } from '../../store/navigation';
import { RunContext } from '../run/context';

/** Gives the key of the task that the files named below it belong to. */
export const FilesOfTask = createContext<string | undefined>(undefined);

/** All of it can be left out. Inside a run a path starts at the repository, and anywhere else at the project. */
export interface Whose {
  /** The key of the task whose version is meant. */
  task?: string;
  /** The person's own file is meant, whatever the run has made of it. */
  isYours?: boolean;
  /** Inside a run, the path starts at the project's folder, as in what agents and test runners print. */
  isFromProject?: boolean;
  /** The file is in this project, and has nothing to do with a run's work. */
  project?: string;
}

/** Undefined in a run that came from a file, which has no project behind it. */
export function useFilePlace({ task, project, ...how }: Whose): FilePlace | undefined {
  const run = useContext(RunContext);
  const inherited = useContext(FilesOfTask);
  if (run?.isFromElsewhere) return undefined;
  if (run && !project) return { project: run.ref.project, run: run.ref.run, item: task ?? inherited, ...how };
  const folder = project ?? currentProject();
  return folder === undefined ? undefined : { project: folder };
}
