export type Environment = Record<string, string>;

/** Left by whatever started us. They would make an agent refuse to nest, or point git elsewhere. */
const INHERITED =
  /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT)|ELECTRON_RUN_AS_NODE|GIT_(DIR|WORK_TREE|INDEX_FILE)|npm_(package|lifecycle)_.*|npm_config_local_prefix)$/;
/** The secrets with which we act for the person. */
const OUR_SECRETS =
  /^(RALPH_STUDIO_TOKEN|RALPH_STUDIO_WEBHOOK|LINEAR_API_KEY|(GITHUB|GH)_(ENTERPRISE_)?TOKEN|(GITEA|FORGEJO)_TOKEN|TEMPORAL_(API_KEY|TLS_CLIENT_KEY_DATA))$/i;

/** For the processes that we start. */
export function inheritable(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !INHERITED.test(name) && !OUR_SECRETS.test(name)));
}

/** The secret values that `inheritable` leaves out. */
export function ourSecretsIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value]) => (OUR_SECRETS.test(name) ? value : []));
}
