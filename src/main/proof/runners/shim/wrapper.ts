// Started by the shims of go and cargo, as `wrapper.cjs PROGRAM ARGUMENT...`.
import { runCargo } from '../cargo/run';
import { runGo } from '../go/run';
import { endAs } from './child';

const { env, argv } = process;
env.NODE_OPTIONS = env.RALPH_NODE_OPTIONS;
delete env.RALPH_NODE_OPTIONS;
delete env.ELECTRON_RUN_AS_NODE;
// A reader that has had enough, such as `head`, must not turn into a crash of ours.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

const [, , program, ...args] = argv;
void (program === 'go' ? runGo(args) : runCargo(args)).then(endAs);
