import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import type { Api } from '../../core/api/contract';
import type { Readiness } from '../../core/api/models';
import type { Computer, Findings, Inspection, ShownKey, Trouble } from '../../core/computers/types';
import { findingLines, installWords, keyWords } from '../../core/computers/words';
import { messageOf, Problem } from '../../core/problem';
import { withApi } from './client';
import { indented, print, printJson } from './terminal';

interface Flags {
  name?: string;
  fingerprint?: string[];
  yes?: boolean;
  json?: boolean;
}

type Standing = Computer & { trouble?: Trouble; found?: Findings; tools?: Readiness[]; problem?: string };

const STATUS_WORDS: Record<Readiness['status'], string> = {
  ready: 'ready',
  'signed-out': 'not signed in',
  missing: 'not installed',
  unavailable: 'not available',
};

export function addComputerCommands(program: Command): void {
  const computers = program.command('computers').description('other computers, on which runs can go on over SSH');
  const verb = (usage: string, description: string, isDefault = false): Command =>
    computers.command(usage, { isDefault }).description(description).option('--json', 'print JSON');
  const settingUp = (usage: string, description: string): Command =>
    verb(usage, description)
      .option('--fingerprint <SHA256:…>', 'trust a key with this fingerprint; repeat it for jump hosts', more)
      .option('-y, --yes', 'agree to the install; this never trusts a key');

  verb('list', 'check each computer that was added', true).action((flags: Flags) => withApi((api) => list(api, flags)));
  settingUp('add <host>', 'check USER@HOST[:PORT] or a host of your SSH config, and install Ralph Studio there')
    .option('--name <name>', 'what to call it')
    .action((host: string, flags: Flags) =>
      withApi(async (api) => {
        await setUp(api, host, flags);
        await show(api, await api.computers.add({ host, name: flags.name }), flags);
      }),
    );
  settingUp('update <computer>', 'install this version there; runs that are going finish with theirs').action(
    (host: string, flags: Flags) => withApi(async (api) => show(api, await setUp(api, host, flags), flags)),
  );
  verb('remove <computer>', 'take it off the list; its files and runs are left alone').action(
    (host: string, flags: Flags) =>
      withApi(async (api) => {
        const removed = await api.computers.remove({ host });
        if (flags.json) printJson({ removed });
        else print(`Removed ${removed.name}. Its files and runs were left alone.`);
      }),
  );
}

function more(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

async function list(api: Api, { json }: Flags): Promise<void> {
  const computers = await Promise.all((await api.computers.list()).map((computer) => standingOf(api, computer)));
  if (json) return printJson({ computers });
  if (computers.length) return print(computers.map(standingWords).join('\n\n'));
  const offered = await api.computers.offered();
  print('No computer has been added. To add one, run: ralph-studio computers add USER@HOST');
  if (offered.length) print(`Your SSH config has: ${offered.join(', ')}`);
}

async function show(api: Api, computer: Computer, { json }: Flags): Promise<void> {
  const standing = await standingOf(api, computer);
  if (json) printJson({ computer: standing });
  else print(standingWords(standing));
}

async function standingOf(api: Api, { name, host }: Computer): Promise<Standing> {
  let inspection: Inspection | undefined;
  try {
    inspection = await api.computers.check({ host });
    if (inspection.found?.command !== 'current') return inspection;
    return { ...inspection, tools: await api.computers.readiness({ host }) };
  } catch (error) {
    return { name, host, ...inspection, problem: messageOf(error) };
  }
}

function standingWords({ name, host, trouble, found, tools = [], problem }: Standing): string {
  const findings = found ? findingLines(found).filter((line) => !tools.some(({ title }) => title === line.title)) : [];
  const lines = [
    trouble && troubleWords(trouble),
    ...findings.map(({ title, detail }) => `${title}: ${detail}`),
    ...tools.map(({ title, status, detail }) => `${title}: ${STATUS_WORDS[status]}. ${detail}`),
    problem,
  ];
  return `${name === host ? name : `${name} (${host})`}\n${indented(lines.filter(Boolean).join('\n'))}`;
}

function troubleWords({ message, details }: Trouble): string {
  return details ? `${message}\n${indented(details)}` : message;
}

/** Has each key on the way confirmed, and this build installed. */
async function setUp(api: Api, host: string, flags: Flags): Promise<Computer> {
  const trusted = new Set<string>();
  for (;;) {
    const { trouble, found, ...computer } = await api.computers.check({ host });
    if (found) {
      if (found.command !== 'current') await installOn(api, computer, found, flags);
      return computer;
    }
    const { key } = trouble;
    if (!key || trusted.has(key.host)) throw new Problem(troubleWords(trouble));
    await requireTrust(key, computer.name, flags);
    await api.computers.trust({ host, fingerprint: key.fingerprint });
    trusted.add(key.host);
  }
}

async function requireTrust(key: ShownKey, name: string, { fingerprint: given = [] }: Flags): Promise<void> {
  if (given.includes(key.fingerprint)) return;
  const shown = `${keyWords(key, name)}\n${indented(`${key.type} ${key.fingerprint}`)}`;
  if (!process.stdin.isTTY) {
    const mismatch = given.length ? 'It is not one that you gave. ' : '';
    throw new Problem(`${shown}\n${mismatch}If it is right, run this again with --fingerprint ${key.fingerprint}`);
  }
  if (!(await agrees(shown, `Trust it, and keep it in ${key.file}?`))) throw new Problem('The key was not trusted.');
}

async function installOn(api: Api, { name, host }: Computer, found: Findings, { yes }: Flags): Promise<void> {
  if (found.obstacle) throw new Problem(found.obstacle);
  const shown = `${standingWords({ name, host, found })}\n${installWords(found, name)}`;
  if (yes) print(shown, process.stderr);
  else if (!process.stdin.isTTY) throw new Problem(`${shown}\nTo agree, run this again with --yes`);
  else if (!(await agrees(shown, 'Install it?'))) throw new Problem('Nothing was installed.');
  await api.computers.install({ host, isAgreed: true });
}

async function agrees(shown: string, question: string): Promise<boolean> {
  print(shown, process.stderr);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
