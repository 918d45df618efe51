// The agent CLIs that have an ACP mode too.
import type { Cli } from './contract';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

export const gemini: Cli = {
  agent: 'gemini:gemini-2.5-pro',
  connect(world, url) {
    Object.assign(world.env, { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy-key' });
    world.write({ '.gemini/settings.json': JSON.stringify(SETTINGS) }, world.env.HOME);
  },
  signOut(world) {
    delete world.env.GEMINI_API_KEY;
    world.write({ '.gemini/settings.json': JSON.stringify({ ...SETTINGS, security: {} }) }, world.env.HOME);
  },
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
  tools: { write: 2, bash: 1 },
  reportsCost: false,
  noCredit: { status: 429, error: { message: 'Your project has exceeded its monthly spending cap.' } },
  reportsReset: false,
  otherCommands: 'asked',
};

export const opencode: Cli = {
  agent: 'opencode/anthropic/claude-sonnet-4-5',
  connect(world, url) {
    const provider = { anthropic: { options: { baseURL: `${url}/v1` } } };
    Object.assign(world.env, {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ enabled_providers: ['anthropic'], share: 'disabled', provider }),
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      // In a new home folder it fetches a package.
      npm_config_offline: 'true',
    });
  },
  signOut(world) {
    delete world.env.ANTHROPIC_API_KEY;
  },
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run a command' } }),
  write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
  tools: { write: 2, bash: 1 },
  reportsCost: true,
  reportsReset: true,
  otherCommands: 'asked',
};
