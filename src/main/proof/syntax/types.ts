import type { Folder } from '../../workspace/setup/folder';

export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'shell' | 'manifest';

export interface Source {
  /** From the repository's root. */
  path: string;
  folder: Folder;
  language: Language;
  text: string;
}

export interface Fault {
  /** As the parser names it: from the repository's root, or absolute. */
  file: string;
  line: number;
  cause: string;
}
