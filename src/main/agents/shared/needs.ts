// What an agent's CLI needs in the sandbox, and what the others are kept from.
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../system/environment';

export interface Needs {
  /** Its providers' usual hosts. Those that its variables and settings name are added. */
  hosts: string[];
  /** The variables that hold its credentials or its provider's address. */
  variables: RegExp;
  /** Settings files that may name a provider's address, or a variable with a key. */
  settings: string[];
  signIns: string[];
  homes: Home[];
  /** Files without which it does not start, and which it would make itself if it could, with their content. */
  expected?: Record<string, string>;
  /** Credentials of others that it has been set up to use. */
  reads?: string[];
  env?: Environment;
  /** What it tries and can do without, such as telemetry. It is refused that without a word. */
  unimportant?: RegExp;
}

/** A folder in which it keeps state. Whatever else is there may be run by the CLI later, so it cannot be written. */
export interface Home {
  path: string;
  /** The names of what is state. */
  state: RegExp;
  /** Settings that it would follow if they were there, with an empty content for each. Folders end in a slash. */
  settings?: Record<string, string>;
  /** State that it runs, such as a snapshot of the shell. Each process gets an empty one. */
  scratch?: string[];
}

/** Of any model's provider. */
export const PROVIDER_VARIABLES: RegExp =
  /^(ANTHROPIC|CLAUDE_CODE_OAUTH|OPENAI|CODEX_(API|ACCESS)|AZURE_OPENAI|GEMINI_API|GOOGLE_(API|GEMINI|GENERATIVE_AI)|OPENROUTER|MISTRAL|GROQ|XAI|DEEPSEEK|CEREBRAS|TOGETHER|FIREWORKS|MOONSHOT|KIMI|MINIMAX|ZAI|ZHIPU|DASHSCOPE|COHERE|PERPLEXITY|AI_GATEWAY|OPENCODE_(API|CONFIG|AUTH)|OLLAMA)_/;

/** For an agent that can use any of them. */
export const PROVIDER_HOSTS: string[] = [
  ...['api.anthropic.com', 'platform.claude.com', 'console.anthropic.com', 'claude.ai'],
  ...['api.openai.com', 'auth.openai.com', 'chatgpt.com', '*.openai.azure.com'],
  ...['generativelanguage.googleapis.com', 'cloudcode-pa.googleapis.com', 'oauth2.googleapis.com'],
  ...['*.githubcopilot.com', 'openrouter.ai', 'ai-gateway.vercel.sh', 'opencode.ai', '*.opencode.ai'],
  ...['api.mistral.ai', 'api.groq.com', 'api.x.ai', 'api.deepseek.com', 'api.cerebras.ai', 'api.together.xyz'],
  ...['api.fireworks.ai', 'api.moonshot.ai', 'api.kimi.com', 'api.minimax.io', 'api.z.ai'],
];

export function inHome(env: Environment, ...names: string[]): string {
  return join(env.HOME || homedir(), ...names);
}

export function folders(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [`${name}/`, '']));
}

/** With the cloud through which an agent has been set up to reach its model. */
export function throughCloud(needs: Needs, env: Environment, cloud: 'aws' | 'google' | undefined): Needs {
  if (!cloud) return needs;
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
  const location = env.CLOUD_ML_REGION || env.GOOGLE_CLOUD_LOCATION || 'us-central1';
  const [hosts, variables, reads] =
    cloud === 'aws'
      ? [
          ['bedrock-runtime', 'bedrock', 'sts', 'oidc', 'portal.sso'].map((name) => `${name}.${region}.amazonaws.com`),
          '^AWS_',
          [inHome(env, '.aws')],
        ]
      : [
          ['aiplatform', `${location}-aiplatform`, 'oauth2', 'sts'].map((name) => `${name}.googleapis.com`),
          '^(GOOGLE|CLOUDSDK)_',
          [inHome(env, '.config', 'gcloud'), env.GOOGLE_APPLICATION_CREDENTIALS ?? ''],
        ];
  return {
    ...needs,
    hosts: [...needs.hosts, ...hosts],
    variables: new RegExp(`${needs.variables.source}|${variables}`),
    reads: [...(needs.reads ?? []), ...reads],
  };
}
