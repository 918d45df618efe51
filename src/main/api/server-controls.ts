import type { ServerSettings, ServerState } from '../../core/api/server';

/** What procedures may do with the REST server. It serves them in turn, so they cannot know its class. */
export interface ServerControls {
  readonly token: string;
  watch(signal?: AbortSignal): AsyncGenerator<ServerState>;
  configure(settings: ServerSettings): Promise<ServerState>;
  /** The window has opened this project. */
  show(project: string): Promise<ServerState>;
}
