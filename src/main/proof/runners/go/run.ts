// Runs `go test` with `-json` and coverage, and prints what it would have printed without them.
import { join, resolve } from 'node:path';
import { folder, quietly, tell, tellTests } from '../hook/tell';
import { answerOf, type Ending, Lines, runUntouched, runWatched } from '../shim/child';
import { filesThatRan } from './coverage';
import { type GoEvent, Packages } from './events';
import { GoFlags, type GoTest, parseGoTest } from './flags';
import { InOrder } from './in-order';

/** With these, no tests run, or their output or speed is the point. */
const LEFT_ALONE = ['c', 'n', 'h', 'help', 'list', 'fuzz', 'bench'];
/** Coverage would bypass an overlay, and its files would not reach another machine. */
const WITHOUT_COVERAGE = ['overlay', 'exec', 'toolexec'];
/** A toolchain that go has downloaded may lack the tool that it needs for packages without tests. */
const MISSING_TOOL = 'no such tool "covdata"';
const UNUSED_PATTERN = /^warning: no packages being tested depend on matches/;

interface Module {
  path: string;
  folder: string;
}

export async function runGo(args: string[]): Promise<Ending> {
  const command = parseGoTest(args);
  if (!command) return runUntouched('go', args);
  const [version = '', defaults = ''] = answerOf('go', ['env', 'GOVERSION', 'GOFLAGS'], command.folder).split('\n');
  const flags = new GoFlags(defaults, command.rest);
  if (flags.has(...LEFT_ALONE)) return runUntouched('go', args);

  const modules = mainModules(command.folder);
  // Before 1.20, coverage linked every covered package into every test.
  const canCover = Number(/go1\.(\d+)/.exec(version)?.[1]) >= 20 && modules.length > 0;
  const run = new GoRun(command, flags, modules, canCover && !flags.has(...WITHOUT_COVERAGE));
  const ending = await run.start();
  return ending !== 0 && run.lacksTool ? new GoRun(command, flags, modules, false).start() : ending;
}

/** The longest path first, so that a module inside another is found. */
function mainModules(cwd: string): Module[] {
  const lines = answerOf('go', ['list', '-m', '-f', '{{.Path}}\t{{.Dir}}'], cwd).matchAll(/^(.+)\t(.+)$/gm);
  return [...lines]
    .map(([, path = '', folder = '']) => ({ path, folder }))
    .sort((a, b) => b.path.length - a.path.length);
}

class GoRun {
  lacksTool = false;
  private readonly packages = new Packages();
  private readonly screen = new InOrder((text) => this.show(text));
  private readonly tested: string[] = [];
  /** Before Go 1.24, the compiler's errors are not events. */
  private errors = '';
  private hasCrashed = false;
  private hasFailed = false;
  private readonly addsCoverage: boolean;

  constructor(
    private readonly command: GoTest,
    private readonly flags: GoFlags,
    private readonly modules: Module[],
    private readonly canCover: boolean,
  ) {
    this.addsCoverage = canCover && !flags.has('cover', 'coverprofile', 'coverpkg', 'covermode');
  }

  async start(): Promise<Ending> {
    const { command, flags } = this;
    const ownProfile = flags.value('coverprofile');
    const profile = ownProfile
      ? resolve(command.folder, flags.value('outputdir') ?? '', ownProfile)
      : join(folder, `cover-${process.pid}.out`);
    const added = [
      ...(flags.has('json') ? [] : ['-json']),
      ...(this.canCover && !ownProfile ? [`-coverprofile=${profile}`] : []),
      ...(this.addsCoverage ? [`-coverpkg=${this.modules.map(({ path }) => `${path}/...`).join(',')}`] : []),
    ];
    const output = new Lines((line) => this.onOutput(line));
    const errors = new Lines((line) => this.onError(line));
    const args = [...command.head, ...added, ...command.rest];
    const ending = await runWatched('go', args, output.add.bind(output), errors.add.bind(errors));
    output.end();
    errors.end();
    this.screen.end();
    if (this.hasFailed && command.rest.some((arg) => !arg.startsWith('-')) && !flags.has('json'))
      process.stdout.write('FAIL\n');
    this.tellFiles(profile, typeof ending === 'number');
    return ending;
  }

  private readonly folderOf = (name: string): string | undefined => {
    if (name === 'command-line-arguments') return resolve(this.command.folder);
    const module = this.modules.find(({ path }) => name === path || name.startsWith(`${path}/`));
    return module && join(module.folder, name.slice(module.path.length));
  };

  private onError(line: string): void {
    if (this.addsCoverage && UNUSED_PATTERN.test(line)) return;
    this.lacksTool ||= this.addsCoverage && line.includes(MISSING_TOOL);
    this.errors += line;
    process.stderr.write(line);
  }

  private onOutput(line: string): void {
    const event = line.startsWith('{') ? quietly((): GoEvent => JSON.parse(line)) : undefined;
    const wantsJson = this.flags.has('json');
    if (wantsJson || !event) process.stdout.write(line);
    if (event) this.onEvent(event, !wantsJson);
    else this.onUnbuilt(line);
  }

  /** Before Go 1.24, a package that did not build has a line of plain text. */
  private onUnbuilt(line: string): void {
    const name = /^FAIL\t(\S+) \[(build|setup) failed\]/.exec(line)?.[1];
    if (name) this.onEvent({ Action: 'fail', Package: name }, false);
  }

  private onEvent(event: GoEvent, isShown: boolean): void {
    if (isShown && event.Action === 'build-output') this.onError(event.Output ?? '');
    const ended = quietly(() => this.packages.add(event, this.folderOf));
    const text = this.flags.has('v') ? event.Output : ended?.summary;
    if (isShown && event.Package) this.screen.add(event.Package, text ?? '', Boolean(ended));
    if (!ended || this.lacksTool) return;
    const isUnexplained = !event.FailedBuild && /^$|\[(build|setup) failed\]/.test(ended.summary);
    tellTests(ended.results.map((test) => (isUnexplained ? { ...test, message: this.errors } : test)));
    if (ended.results.length) this.tested.push(event.Package ?? '');
    this.hasCrashed ||= ended.hasCrashed;
    this.hasFailed ||= event.Action === 'fail';
  }

  private show(text: string): void {
    process.stdout.write(this.addsCoverage ? withoutCoverage(text) : text);
  }

  private tellFiles(profile: string, hasEnded: boolean): void {
    if (!this.tested.length) return;
    const { command, flags, tested, folderOf } = this;
    const ran = this.canCover
      ? quietly(() => filesThatRan(profile, tested, flags, command.folder, folderOf))
      : undefined;
    // Go's default leaves out what one package's tests run of another package.
    const coversAll = this.addsCoverage || flags.value('coverpkg') === './...';
    const isComplete = ran && coversAll && hasEnded && !this.hasCrashed && !tested.includes('command-line-arguments');
    tell(...(ran ?? []).map((path) => ({ ran: path })), isComplete ? { watched: 'go' } : { blind: 'go' });
  }
}

function withoutCoverage(text: string): string {
  return text
    .replace(/^\t(\S+)\t+coverage: .*$/gm, '?   \t$1\t[no test files]')
    .replace(/^coverage: (\d.*% of statements|\[no statements\]).*\n/gm, '')
    .replace(/\tcoverage: (\d.*% of statements in .*\/\.\.\.|\[no statements\])/g, '');
}
