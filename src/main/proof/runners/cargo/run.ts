// Runs `cargo test`, and follows its output: JSON about the build, then a heading and text for each test binary.
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { quietly, tell, tellTests } from '../hook/tell';
import { answerOf, type Ending, Lines, runUntouched, runWatched } from '../shim/child';
import { type Artifact, buildFailures, isLibrary, metadataOf, sourcesOf } from './artifacts';
import { type CargoTest, parseCargoTest } from './flags';
import { type Binary, resultsOf } from './libtest';

interface Message extends Artifact {
  reason: string;
  success?: boolean;
  message?: { rendered?: string };
}

const STATUS = /^ +(Compiling|Finished|Running|Doc-tests|Updating|Locking|Adding|Download(ing|ed)|Blocking|Fresh) /;
const CARGO_ERROR = /^error: (test failed|doctest failed|\d+ targets? failed)/;

export async function runCargo(args: string[]): Promise<Ending> {
  const command = parseCargoTest(args, process.stderr.isTTY && !process.env.CARGO_TERM_COLOR && !process.env.NO_COLOR);
  if (!command) return runUntouched('cargo', args);
  const run = new CargoRun(command);
  const lines = new Lines((line) => run.onLine(line));
  // Only their order ties the tests on one stream to the headings on the other.
  const ending = await runWatched('cargo', command.args, lines.add.bind(lines));
  lines.end();
  quietly(() => run.end());
  return ending;
}

class CargoRun {
  private readonly artifacts: Artifact[] = [];
  private readonly workspace: ReturnType<typeof metadataOf>;
  private isBuilt?: boolean;
  private binary?: Binary;
  /** Of the build, or of the binary that is running. */
  private output = '';
  private isCargoSpeaking = true;

  constructor(private readonly command: CargoTest) {
    this.workspace = metadataOf(command);
  }

  onLine(line: string): void {
    const isMessage = this.isBuilt === undefined && line.startsWith('{"reason":');
    const message = isMessage ? quietly((): Message => JSON.parse(line)) : undefined;
    if (message) this.onMessage(message, line);
    else this.onText(line);
  }

  private onText(line: string): void {
    const plain = stripVTControlCharacters(line);
    const next = this.isBuilt ? quietly(() => this.binaryOf(plain)) : undefined;
    if (next) {
      quietly(() => this.endBinary());
      this.binary = next;
      this.output = '';
    } else {
      this.output += plain;
    }
    this.isCargoSpeaking ||= Boolean(next) || CARGO_ERROR.test(plain);
    this.show(line, plain);
    if (next || plain.startsWith('test ')) this.isCargoSpeaking = false;
  }

  end(): void {
    this.endBinary();
    if (this.isBuilt === false) tellTests(buildFailures(this.output, this.workspace));
    const { workspace } = this;
    if (!this.isBuilt || !workspace) return;
    // Examples are built only to see that they compile. Programs are built for integration tests to start.
    const used = this.artifacts.filter(
      ({ package_id, profile, target }) =>
        package_id.includes('path+file:') && (profile.test || target.kind[0] !== 'example'),
    );
    const sources = used.map((artifact) => sourcesOf(artifact, workspace));
    const ran = [...new Set(sources.flat())].flatMap((path) => (path ? [{ ran: path }] : []));
    tell(...ran, sources.every(Boolean) ? { watched: 'rust' } : { blind: 'rust' });
  }

  private onMessage(message: Message, line: string): void {
    if (this.command.wantsJson) process.stdout.write(line);
    if (message.reason === 'compiler-artifact') this.artifacts.push(message);
    if (message.reason === 'compiler-message') this.output += message.message?.rendered ?? '';
    if (message.reason === 'build-finished') this.isBuilt = message.success;
  }

  /** A heading counts only if it names something that this cargo built. */
  private binaryOf(line: string): Binary | undefined {
    const crate = /^ +Doc-tests (\S+)/.exec(line)?.[1]?.replace(/-/g, '_');
    if (!crate && !/^ +Running /.test(line)) return undefined;
    const found = this.artifacts.find(({ target, executable, profile }) =>
      crate
        ? isLibrary(target) && target.name.replace(/-/g, '_') === crate
        : profile.test && executable && line.includes(basename(executable)),
    );
    if (!found) return undefined;
    const { target, executable } = found;
    if (crate || !executable) {
      return { source: target.src_path, docsRoot: this.workspace?.workspace_root ?? '.', list: () => undefined };
    }
    const list = (): string[] | undefined => answerOf(executable, ['--list']).match(/^.+(?=: test$)/gm) ?? undefined;
    return { source: target.src_path, list };
  }

  private endBinary(): void {
    if (this.binary) tellTests(resultsOf(this.output, this.binary));
  }

  private show(line: string, plain: string): void {
    const stream = this.isCargoSpeaking ? process.stderr : process.stdout;
    if (!this.command.isQuiet) stream.write(line);
    else if (!this.isCargoSpeaking) stream.write(terse(line));
    else if (!STATUS.test(plain)) stream.write(line);
  }
}

function terse(line: string): string {
  return line.replace(/^test .+ \.\.\. ok\n/, '.').replace(/^test .+ \.\.\. ignored.*\n/, 'i');
}
