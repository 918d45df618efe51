import { join } from 'node:path';
import type { Environment } from '../../system/environment';
import { settingsText } from '../shared/cli-readiness';
import { folders, type Home, inHome, type Needs, throughCloud } from '../shared/needs';

export function claudeHome(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || inHome(env, '.claude');
}

export function homeAt(path: string): Home {
  return {
    path,
    state:
      /^(\.credentials\.json.*|.*\.lock|projects|sessions|todos|tasks|plans|debug|statsig|telemetry|file-history|paste-cache|history\.jsonl|stats-cache\.json)$/,
    settings: {
      'settings.json': '{}\n',
      'CLAUDE.md': '',
      ...folders('agents', 'commands', 'hooks', 'plugins', 'rules', 'skills'),
    },
    scratch: ['shell-snapshots', 'session-env', 'backups'],
  };
}

export function claudeNeeds(env: Environment): Needs {
  const home = claudeHome(env);
  const isOn = (name: string): boolean => Boolean(env[name]) || settingsText(home, 'settings.json').includes(name);
  const cloud = isOn('CLAUDE_CODE_USE_BEDROCK') ? 'aws' : isOn('CLAUDE_CODE_USE_VERTEX') ? 'google' : undefined;
  const keychain = process.platform === 'darwin' ? [inHome(env, 'Library', 'Keychains')] : [];
  const needs: Needs = {
    hosts: ['api.anthropic.com', 'platform.claude.com', 'console.anthropic.com', 'claude.ai'],
    variables: /^(ANTHROPIC|CLAUDE_CODE_OAUTH)_/,
    settings: [join(home, 'settings.json')],
    // The second stays read-only even for Claude Code: beside its account, it names servers to start.
    signIns: [join(home, '.credentials.json'), inHome(env, '.claude.json'), join(home, 'backups'), ...keychain],
    homes: [homeAt(home), ...keychain.map((path) => ({ path, state: /./ }))],
    // With these it skips its permissions also for root, and does not ask for a trust that it could not remember.
    env: { IS_SANDBOX: '1', CLAUDE_CODE_SANDBOXED: '1', DISABLE_AUTOUPDATER: '1' },
    unimportant:
      /\.claude\.json|\/plugins\/|\/\.local\/(state|share)\/claude|claude-cli|statsig|sentry\.io|datadoghq|downloads\.claude\.ai/,
  };
  return throughCloud(needs, env, cloud);
}
