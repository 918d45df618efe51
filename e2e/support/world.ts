import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

export const root = join(import.meta.dirname, '..', '..');
export const agentsBin = join(root, 'e2e', 'agents', 'node_modules', '.bin');

/** A project whose only test fails until `add` adds. */
const SUM = {
  'sum.js': 'exports.add = (a, b) => a - b;\n',
  'test.js': "require('node:assert').equal(require('./sum').add(2, 3), 5, 'add(2, 3) should be 5');\n",
};
/** Its check is `make test`, which starts in a small part of the time that npm takes. */
export const BROKEN_SUM = { ...SUM, Makefile: 'test:\n\t@node test.js\n' };
/** Its check is `npm test`. */
export const NPM_SUM = { ...SUM, 'package.json': JSON.stringify({ name: 'sum', scripts: { test: 'node test.js' } }) };

/** A throwaway home, data folder and project, with an environment that holds nothing of this machine's. */
export class World {
  dir = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-')));
  project = join(this.dir, 'my project');
  data = join(this.dir, 'data');
  /** For a test's agent to leave notes in, as `$NOTES`. */
  notes = join(this.dir, 'notes');
  env: Record<string, string> = {
    HOME: join(this.dir, 'home'),
    RALPH_STUDIO_HOME: this.data,
    // Any free port, so that a classic loop's server never takes the usual one.
    RALPH_STUDIO_PORT: '0',
    NOTES: this.notes,
    // Many stand-ins play the person too, or note their process ids. TEST_SANDBOX=on shows what else differs inside.
    RALPH_STUDIO_SANDBOX: process.env.TEST_SANDBOX ?? 'off',
    RALPH_STUDIO_SANDBOX_WRITE: this.notes,
    PATH: [agentsBin, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    ANTHROPIC_API_KEY: 'dummy-key',
    // Nothing listens here. A test that wants a model points this at its own server.
    ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    // Left alone, OpenCode would turn to its free models on the internet.
    OPENCODE_CONFIG_CONTENT: '{"enabled_providers":[]}',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    npm_config_update_notifier: 'false',
  };

  constructor(files: Record<string, string> = {}, { git = true } = {}) {
    for (const folder of [this.project, this.notes, this.env.HOME]) mkdirSync(folder, { recursive: true });
    this.write({ 'README.md': 'A project\n', ...files });
    if (!git) return;
    this.git('init', '-q', '-b', 'main');
    appendFileSync(join(this.project, '.git', 'config'), '[user]\n\tname = Test\n\temail = test@example.invalid\n');
    this.git('add', '-A');
    this.git('-c', 'maintenance.auto=false', 'commit', '-qm', 'Start');
  }

  write(files: Record<string, string>, folder = this.project) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    }
  }

  read(name: string) {
    return readFileSync(join(this.project, name), 'utf8');
  }

  note(name: string) {
    return readFileSync(join(this.notes, name), 'utf8');
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.project, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  /**
   * Saves a shell script as a command agent, and gives its command line. The script can call `finish [SUMMARY]`,
   * `report JSON` and `await_note NAME`; its prompt is kept as the note `prompt-ITEM-VISIT`.
   */
  agent(body: string, name = 'agent.sh') {
    const prelude = `#!/bin/sh
cat > "$NOTES/prompt-$RALPH_ITEM-$RALPH_VISIT"
echo "$RALPH_ITEM" >> "$NOTES/turns"
report() { printf '%s' "$1" > "$RALPH_RESULT"; }
finish() { report "{\\"status\\":\\"done\\",\\"summary\\":\\"\${1:-Did $RALPH_ITEM}\\"}"; }
await_note() { while [ ! -e "$NOTES/$1" ]; do sleep 0.15; done; }
`;
    this.write({ [name]: `${prelude}${body}\n` }, this.dir);
    return join(this.dir, name);
  }

  /** The items that the agent was started for, in order. */
  turns() {
    return this.note('turns').trim().split('\n');
  }

  /** A process that was told to end may still add a file. Node's own retries do not look into the folder again. */
  dispose(triesLeft = 50) {
    try {
      rmSync(this.dir, { recursive: true, force: true });
    } catch (error) {
      if (triesLeft === 0) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
      this.dispose(triesLeft - 1);
    }
  }
}
