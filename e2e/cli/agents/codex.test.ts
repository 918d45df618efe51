import { type Cli, testContract } from './contract';
import { testOwnInterface } from './own-interface';

const shell = (cmd: string) => ({ tool: 'exec_command', input: { cmd } });
const settings = (url: string) => `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
# The whole test world lies in the temporary folder, which its sandbox would leave open.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
`;

const codex: Cli = {
  agent: 'codex:gpt-5',
  connect(world, url) {
    world.write({ '.codex/config.toml': settings(url) }, world.env.HOME);
    world.env.SCRIPTED_KEY = 'dummy-key';
  },
  signOut(world) {
    delete world.env.SCRIPTED_KEY;
  },
  shell,
  write: (path, content) =>
    shell(`apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+${content.trim()}\n*** End Patch\nEOF`),
  tools: { write: 2, bash: 1 },
  reportsCost: false,
  noCredit: { status: 429, error: { type: 'insufficient_quota', message: 'You exceeded your current quota.' } },
  reportsReset: false,
  otherCommands: 'refused',
};

testContract(codex);
testOwnInterface(codex, {
  guarded: (cmd) => ({
    tool: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'To stock' },
  }),
  permission: 'Would you like to run',
  setup: 'Trust this folder?',
});
