import type { Api } from '../../core/api/contract';
import { inspect } from '../computers/inspect';
import { install } from '../computers/install';
import { trustKey, unlockKey } from '../computers/keys';
import { linkTo } from '../computers/link';
import { routeTo } from '../computers/route';
import { configuredHosts } from '../computers/ssh-config';
import { addComputer, addedComputers, computerOf, removeComputer } from '../computers/store';
import { forPersonHere, type Handlers } from './base';

/** The link of each set-up terminal that is open, by host and tool. */
const terminals = new Map<string, Api>();
const keyOf = (host: string, tool: string): string => JSON.stringify([host, tool]);

export const computers: Handlers<'computers'> = forPersonHere<'computers'>({
  list: ({ home }) => addedComputers(home),
  offered: async ({ home, env }) => {
    const taken = addedComputers(home).flatMap(({ name, host }) => [name, host]);
    return configuredHosts(await env).filter((host) => !taken.includes(host));
  },
  check: async ({ home, env }, { host }) => inspect(home, await env, host),
  trust: async ({ home, env }, { host, fingerprint }) => trustKey(await routeTo(home, await env, host), fingerprint),
  unlock: async ({ home, env }, { host, passphrase }) => unlockKey(await routeTo(home, await env, host), passphrase),
  install: async ({ home, env }, { host }) => install(await routeTo(home, await env, host)),
  add: ({ home }, { host, name }) => addComputer(home, host, name),
  remove: ({ home }, { host }) => removeComputer(home, host),

  readiness: async ({ home, env }, { host }) => {
    const { api, close } = await linkTo(home, await env, host);
    const { name } = computerOf(home, host);
    const tools = await api.app.readiness().finally(close);
    // Its engine speaks of itself.
    return tools.map((tool) => ({ ...tool, detail: tool.detail.replace(/this computer/gi, () => name) }));
  },
  async *setUp({ home, env }, { host, ...input }, { signal }) {
    const { api, close } = await linkTo(home, await env, host);
    const key = keyOf(host, input.tool);
    if (!terminals.has(key)) terminals.set(key, api);
    try {
      yield* await api.setup.run(input, { signal });
    } finally {
      if (terminals.get(key) === api) terminals.delete(key);
      close();
    }
  },
  // If the link is lost, the terminal's own stream says so.
  type: (_, { host, ...input }) =>
    void terminals
      .get(keyOf(host, input.tool))
      ?.setup.type(input)
      .catch(() => undefined),
  resize: (_, { host, ...input }) =>
    void terminals
      .get(keyOf(host, input.tool))
      ?.setup.resize(input)
      .catch(() => undefined),
});
