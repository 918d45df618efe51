import type { Mentions, NamedFile, ShownFile } from './named-files';
import type { Placement, ViewAction } from './preview';
import type { Theme } from './theme';

export type MenuCommand =
  | 'new-project'
  | 'clone'
  | 'open-folder'
  | 'open-replay'
  | 'sample'
  | 'home'
  | 'new-run'
  | 'runs'
  | 'templates'
  | 'settings'
  | 'palette'
  | 'diagnostics';

/** `folder-given` means that `takeFolder` has something new. */
export type DesktopSignal = MenuCommand | 'folder-given' | 'theme-chosen';

export interface RunRef {
  project: string;
  run: string;
}

export interface PickedFile {
  path: string;
  name: string;
  content: string;
}

/** Everything that the window can ask of the desktop. The engine is reached through `contract`. */
export interface Desktop {
  platform: string;
  pickFolder(): Promise<string | undefined>;
  /** Asks for a text file, starting in `folder`. */
  pickFile(folder: string): Promise<PickedFile | undefined>;
  /** Asks for an exported run or an asciicast. */
  pickReplay(): Promise<string | undefined>;
  /** Asks where the program with this title is. */
  pickProgram(title: string): Promise<string | undefined>;
  /** Asks where to save a file, suggesting `name`. */
  pickDestination(name: string): Promise<string | undefined>;
  /** Where a dropped file or folder is on disk. */
  pathOf(file: File): string;
  /** Opens an https address in the person's browser. */
  openLink(url: string): Promise<void>;
  /** Unlike the page's own clipboard, it works while another window has the focus. */
  copy(text: string): Promise<void>;
  showFolder(path: string): Promise<void>;
  /** Never runs it: what the system might run comes back as text, or is shown in its folder. */
  openFile(file: NamedFile): Promise<ShownFile>;
  showFile(file: NamedFile): Promise<ShownFile>;
  /** Those of the paths that name a file there. */
  findFiles(mentions: Mentions): Promise<string[]>;
  /** The folder or file that the app was started with. It is given once, so that a reload stays where it was. */
  takeFolder(): Promise<string | undefined>;
  /** Says which run is on the screen, if any, so that the person is not notified of what they see. */
  showing(run: string | undefined): Promise<void>;
  theme(): Promise<Theme>;
  /** It holds for every project, and is kept. The signal `theme-chosen` follows. */
  chooseTheme(theme: Theme): Promise<void>;
  /** Lays a preview's view over the page, or takes it away. For one that is covered, it gives a picture to stand in. */
  placePreview(placement: Placement | undefined): Promise<string | undefined>;
  steerPreview(action: ViewAction): Promise<void>;
  /** These two return the way to stop listening. A run is wanted by a click on its notification, or on the tray. */
  onRunWanted(listener: (run: RunRef) => void): () => void;
  onSignal(listener: (signal: DesktopSignal) => void): () => void;
}

export const CHANNELS = {
  /** Answered once the engine is there to answer the others. */
  start: 'studio:start',
  connect: 'studio:connect',
  signal: 'desktop:signal',
  runWanted: 'desktop:run-wanted',
  showing: 'desktop:showing',
  theme: 'desktop:theme',
  chooseTheme: 'desktop:choose-theme',
  placePreview: 'desktop:place-preview',
  steerPreview: 'desktop:steer-preview',
  pickFolder: 'desktop:pick-folder',
  pickFile: 'desktop:pick-file',
  pickReplay: 'desktop:pick-replay',
  pickProgram: 'desktop:pick-program',
  pickDestination: 'desktop:pick-destination',
  openLink: 'desktop:open-link',
  copy: 'desktop:copy',
  showFolder: 'desktop:show-folder',
  openFile: 'desktop:open-file',
  showFile: 'desktop:show-file',
  findFiles: 'desktop:find-files',
  takeFolder: 'desktop:take-folder',
} as const;

/** A refusal travels as a value, because Electron rewords the message of a thrown error. */
export type Reply<T> = { value: T } | { refusal: string };
