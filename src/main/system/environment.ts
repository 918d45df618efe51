export type Environment = Record<string, string>;

/** Left by whatever started us. They would make an agent refuse to nest, point git elsewhere, or give away a secret. */
const INHERITED =
  /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT)|ELECTRON_RUN_AS_NODE|GIT_(DIR|WORK_TREE|INDEX_FILE)|npm_(package|lifecycle)_.*|npm_config_local_prefix|RALPH_STUDIO_TOKEN|LINEAR_API_KEY)$/;

/** For the processes that we start. */
export function inheritable(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !INHERITED.test(name)));
}
