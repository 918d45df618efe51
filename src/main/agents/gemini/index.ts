import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../system/environment';
import type { Adapter, AgentCommand, Companion, TryRequest } from '../adapter';
import { installedCli, packageVersion, settingsText } from '../shared/cli-readiness';
import { folders, type Needs, throughCloud } from '../shared/needs';
import { withPromptArgument } from '../shared/prompt-argument';
import { ChatLog, chatEndingIn, geminiHome } from './chats';
import { policyFor } from './policy';
import { GeminiStream, retried } from './stream';
import { geminiTui } from './tui';

/** In a prompt, it takes `@word` for a file to put there, and a leading `/` or `!` for a command of its own. */
const REWRITTEN = /@\S|^\s*[/!]/;
const GO_AHEAD = 'Go ahead with the instructions above.';
const CREDENTIALS = ['GEMINI_API_KEY', 'GOOGLE_GENAI_USE_GCA', 'GOOGLE_GENAI_USE_VERTEXAI'];

export const gemini: Adapter = {
  ...installedCli({
    kind: 'gemini',
    install: {
      url: 'https://geminicli.com/docs/get-started/installation',
      npm: '@google/gemini-cli',
    },
    signIn: {
      url: 'https://geminicli.com/docs/get-started/authentication',
      command: 'gemini',
      hint: 'Type /quit when you are signed in.',
    },
    // Starting it takes seconds.
    version: packageVersion,
    // The credentials themselves may be in the system's keychain.
    isSignedIn: (_, env) =>
      CREDENTIALS.some((name) => env[name]) ||
      /"selectedType"\s*:\s*"\w/.test(settingsText(geminiHome(env), 'settings.json')),
  }),
  needs,
  command: unattended,
  reader: (request) => new GeminiStream(new ChatLog(request)),
  tui: {
    startsAfresh: true,
    command: interactive,
    reader: (request) => geminiTui(new ChatLog(request, idOf(request))),
  },
};

export function geminiCompanion(request: TryRequest): Companion {
  const chat = new ChatLog(request);
  return {
    args: ['--skip-trust', `--include-directories=${request.resultFolder}`],
    began: (id) => {
      chat.id = id;
    },
    thought: (text) => {
      const [, attempt, message = ''] = /^\[Retry (\d+)\/\d+\] (.*)\. Retrying in/s.exec(text) ?? [];
      return attempt ? retried(Number(attempt), { message }) : [];
    },
    poll: () => chat.poll(),
  };
}

function needs(env: Environment): Needs {
  const home = geminiHome(env);
  const own: Needs = {
    hosts: ['generativelanguage', 'cloudcode-pa', 'oauth2', 'www'].map((name) => `${name}.googleapis.com`),
    variables: /^(GEMINI_|GOOGLE_(API_KEY|GEMINI_|VERTEX_|GENAI_|CLOUD_ACCESS_TOKEN))/,
    settings: [join(home, '.env')],
    signIns: ['oauth_creds.json', 'gemini-credentials.json', 'mcp-oauth-tokens.json', '.env'].map((name) =>
      join(home, name),
    ),
    homes: [
      {
        path: home,
        state:
          /^(oauth_creds\.json|gemini-credentials\.json|google_accounts\.json|projects\.json.*|state\.json|installation_id|tmp|history)$/,
        settings: {
          'settings.json': '{}\n',
          'trustedFolders.json': '{}\n',
          '.env': '',
          'GEMINI.md': '',
          ...folders('agents', 'commands', 'extensions', 'policies', 'skills', 'tmp/bin'),
        },
      },
    ],
    // A sandbox of its own, if it is set to have one, cannot start in ours.
    env: { GEMINI_SANDBOX: 'false' },
    unimportant: /^play\.googleapis\.com/,
  };
  return throughCloud(own, env, env.GOOGLE_GENAI_USE_VERTEXAI ? 'google' : undefined);
}

function isRewritten({ promptFile }: TryRequest): boolean {
  return REWRITTEN.test(readFileSync(promptFile, 'utf8'));
}

/** Its interface does not tell the id of its conversation, so it is given one. */
function idOf({ resume, folder }: TryRequest): string {
  return resume ?? createHash('sha256').update(folder).digest('hex').slice(0, 32);
}

function commandFor(request: TryRequest, more: string[]): AgentCommand {
  const { settings, model, resultFolder, folder } = request;
  const policy = join(folder, 'policy.toml');
  // Naming a policy turns off the person's own, unless those are named too.
  const policies = [`--policy=${join(geminiHome(request.env), 'policies')}`, `--policy=${policy}`];
  return {
    program: 'gemini',
    args: [
      '--skip-trust',
      `--include-directories=${resultFolder}`,
      ...(settings.allowAll ? ['--approval-mode=yolo'] : ['--approval-mode=auto_edit', ...policies]),
      ...(model ? [`--model=${model}`] : []),
      ...more,
    ],
    files: settings.allowAll ? {} : { [policy]: policyFor(request) },
  };
}

function unattended(request: TryRequest): AgentCommand {
  const { resume, folder, promptFile } = request;
  const format = '--output-format=stream-json';
  if (!isRewritten(request)) return commandFor(request, resume ? [format, `--resume=${resume}`] : [format]);

  // It leaves the messages of an imported conversation as they are, but drops one that looks like a command.
  const prompt = readFileSync(promptFile, 'utf8').replace(/^(?=\s*[/?])/, 'Your instructions:\n\n');
  const [chat, input] = [join(folder, 'chat.jsonl'), join(folder, 'go-ahead.md')];
  const command = commandFor(request, [format, `--session-file=${chat}`]);
  return { ...command, input, files: { ...command.files, [chat]: chatEndingIn(request, prompt), [input]: GO_AHEAD } };
}

function interactive(request: TryRequest): AgentCommand {
  const bare = commandFor(request, [`${request.resume ? '--resume' : '--session-id'}=${idOf(request)}`]);
  // Its interface sends its first prompt before it has loaded an imported conversation.
  const { files, ...command } = withPromptArgument(bare, request, '--prompt-interactive=', isRewritten(request));
  // It would ask at every try whether to trust the folder of the result.
  const trusted = join(request.folder, 'trusted-folders.json');
  return {
    ...command,
    env: { GEMINI_CLI_TRUSTED_FOLDERS_PATH: trusted },
    files: { ...files, [trusted]: JSON.stringify({ [request.resultFolder]: 'TRUST_FOLDER' }) },
  };
}
