import type { Folder } from '../../../workspace/setup/folder';

/** Shell commands that the project runs somewhere else. */
export interface Step {
  script: string;
  folder: Folder;
  /** As `NAME=value`, ready for a command line. */
  variables: string[];
}
