/** What one process in the sandbox can get at. It can read all that is not hidden, and write nothing else. */
export interface Reach {
  writable: string[];
  /** Read-only, though they lie in something writable. */
  guarded: string[];
  /** On Linux a hidden folder seems empty, and what is written to it is gone when the process ends. */
  hidden: string[];
  /** Readable, though they lie in something hidden. None may hold a writable one. */
  shown: string[];
  /** As `example.com`, `*.example.com` or `localhost:5432`. One that any process of a run was given holds for all. */
  hosts: string[];
  /** Ports of its own loopback that lead to this computer's. They are refused unless `hosts` has them. */
  ports: number[];
  /** It shares this computer's network, with no limit. */
  keepsNetwork: boolean;
  usesSockets: boolean;
  onRefusal(refusal: Refusal): void;
}

/** Something that the sandbox kept a process from. A process can forge these, so they decide nothing. */
export type Refusal =
  | { kind: 'write'; path: string; call: string }
  | { kind: 'host'; host: string; port: number }
  /** It failed, after calling a port of its own loopback on which nothing listened. */
  | { kind: 'some-port' };

/** Between the engine and the host, the process of ours in which the library runs. */
export type ToHost =
  | ({ type: 'wrap'; id: string; command: string } & Omit<Reach, 'onRefusal' | 'ports'>)
  | { type: 'allow'; hosts: string[] }
  | { type: 'release'; id: string };

export type FromHost =
  { type: 'answer'; id: string; line?: string; error?: string } | { type: 'refusal'; id: string; refusal: Refusal };
