// What nothing in the sandbox may read or inherit, and what must never become writable by a click.
import { dirname, join } from 'node:path';
import { settingsText } from '../../agents/shared/cli-readiness';
import { inHome } from '../../agents/shared/needs';
import type { Environment } from '../../system/environment';

const MAC_APPS = 'Library/Application Support';
/** From the home folder. */
const CREDENTIALS = [
  ...['.ssh', '.gnupg', '.password-store', '.local/share/keyrings', '.local/share/kwalletd', 'Library/Keychains'],
  ...[
    '.aws',
    '.azure',
    '.kube',
    '.docker',
    '.oci',
    '.boto',
    '.s3cfg',
    '.terraform.d',
    '.vault-token',
    '.fly',
    '.pulumi',
  ],
  ...['.git-credentials', '.git-credential-cache', '.netrc', '.pgpass', '.pypirc', '.gem/credentials'],
  ...['.cargo/credentials', '.cargo/credentials.toml', '.cache/huggingface/token', '.local/share/com.vercel.cli'],
  ...[
    '.mozilla',
    '.thunderbird',
    '.pki',
    '.var/app',
    'snap/firefox',
    'snap/chromium',
    'Library/Safari',
    'Library/Cookies',
  ],
  ...['Google/Chrome', 'Chromium', 'Firefox', 'BraveSoftware', 'Microsoft Edge', 'Arc'].map(
    (name) => `${MAC_APPS}/${name}`,
  ),
  ...['.bash_history', '.zsh_history', '.local/share/fish/fish_history'],
];
/** From the folder of settings. */
const CONFIGURED = [
  ...['gh', 'hub', 'glab-cli', 'tea', 'git/credentials', 'github-copilot'],
  ...['gcloud', 'doctl', 'hcloud', 'rclone', 'op', 'netlify', '.wrangler', 'containers/auth.json', 'temporalio'],
  ...[
    'google-chrome',
    'google-chrome-beta',
    'chromium',
    'BraveSoftware',
    'microsoft-edge',
    'vivaldi',
    'opera',
    'mozilla',
  ],
];
/** These move one of the above. */
const POINTERS = [
  ...['AWS_SHARED_CREDENTIALS_FILE', 'AWS_CONFIG_FILE', 'GOOGLE_APPLICATION_CREDENTIALS', 'CLOUDSDK_CONFIG'],
  ...['AZURE_CONFIG_DIR', 'KUBECONFIG', 'DOCKER_CONFIG', 'GH_CONFIG_DIR', 'GNUPGHOME', 'NETRC'],
  ...['TEMPORAL_TLS_CLIENT_KEY_PATH', 'TEMPORAL_CONFIG_FILE'],
];
export const PROFILES: string[] = [
  ...['.profile', '.bash_profile', '.bash_login', '.bashrc', '.zshenv', '.zprofile', '.zshrc', '.zlogin'],
  '.config/fish/config.fish',
];
/** Whatever is put here runs later, outside. */
const STARTED = [
  '.bash_logout',
  '.gitconfig',
  '.config/git',
  '.config/autostart',
  '.config/systemd',
  '.config/fish',
  '.local/share/applications',
  '.local/bin',
  'bin',
  'Library/LaunchAgents',
];

const VENDORS =
  'GH|GITHUB|GITLAB|GL|CI_JOB|GITEA|FORGEJO|BITBUCKET|AWS|AZURE|ARM|GOOGLE|GCP|GCLOUD|CLOUDSDK|DIGITALOCEAN|HCLOUD|LINODE|CLOUDFLARE|CF|VERCEL|NETLIFY|HEROKU|FLY|RAILWAY|PULUMI|TF|VAULT|OP|DOCKER|TWINE|CARGO_REGISTRY|TEMPORAL';
export const CREDENTIAL_VARIABLES: RegExp = new RegExp(
  `^(\\w+_)?(${VENDORS})_(\\w+_)?(TOKEN|KEY|SECRET|PASSWORD|CREDENTIALS?|PAT|SESSION)(_\\w+)?$|^(SSH_(AUTH_SOCK|AGENT_PID|ASKPASS|PRIVATE_KEY)|(VSCODE_)?GIT_(ASKPASS|IPC)\\w*|GPG_AGENT_INFO|DBUS_SESSION_BUS_ADDRESS|KUBECONFIG)$`,
);

/** `withheld` are the variables that it does not get. A shell would set one again from the profile that holds it. */
export function credentialPaths(env: Environment, withheld: string[]): string[] {
  const configs = new Set([env.XDG_CONFIG_HOME || inHome(env, '.config'), inHome(env, '.config')]);
  const holdsOne = (name: string): boolean => {
    const text = settingsText(inHome(env), name);
    const named = text.match(/\b[A-Z][A-Z\d_]+(?=[= ])/g) ?? [];
    return named.some(
      (each) => withheld.includes(each) || (CREDENTIAL_VARIABLES.test(each) && !each.startsWith('SSH')),
    );
  };
  return [
    ...[...CREDENTIALS, ...PROFILES.filter(holdsOne)].map((name) => inHome(env, name)),
    ...[...configs].flatMap((folder) => CONFIGURED.map((name) => join(folder, name))),
    ...POINTERS.flatMap((name) => env[name]?.split(':') ?? []).filter((path) => path.startsWith('/')),
  ];
}

/** Through these, a process that may use sockets could have something run outside. */
export function powerfulSockets(env: Environment): string[] {
  const agent =
    env.SSH_AUTH_SOCK &&
    (/\/ssh-[^/]+$/.test(dirname(env.SSH_AUTH_SOCK)) ? dirname(env.SSH_AUTH_SOCK) : env.SSH_AUTH_SOCK);
  const uid = process.getuid?.();
  return [
    `/run/user/${uid}`,
    '/run/dbus',
    '/run/systemd/private',
    '/run/docker.sock',
    `/tmp/tmux-${uid}`,
    agent || [],
  ].flat();
}

export function startedLater(env: Environment): string[] {
  return [...PROFILES, ...STARTED].map((name) => inHome(env, name));
}
