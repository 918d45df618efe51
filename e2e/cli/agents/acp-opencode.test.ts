import { opencode } from './clis';
import { testContract } from './contract';

// The protocol does not tell a new file from a changed one.
testContract({
  ...opencode,
  agent: 'acp:anthropic/claude-sonnet-4-5',
  command: 'opencode acp',
  tools: { edit: 2, bash: 1 },
});
