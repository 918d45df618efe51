import { type Command, Option } from 'commander';
import * as z from 'zod';
import { templateDraft } from '../../core/api/templates';
import { LIMITS } from '../../core/limits';
import { messageOf, Problem } from '../../core/problem';
import { readText } from '../system/files';
import { HERE, withApi } from './client';
import { print } from './terminal';

export function addLibraryCommands(program: Command): void {
  program
    .command('create-template')
    .description('create a template of classic loops from JSON')
    .option('--config <json>', 'the definition, as the REST API takes it')
    .addOption(new Option('--config-file <path>', 'a file that holds the definition').conflicts('config'))
    .action(create);

  program
    .command('summarize')
    .description("write what an archive's trackers say into its summary.md")
    .argument('<flow>', 'the flow that was archived')
    .argument('<archive>', 'its time, such as 2026-03-14_15-30')
    .option('-m, --model <model>', 'has no effect: no agent is needed')
    .action(summarize);
}

function create({ config, configFile }: { config?: string; configFile?: string }): Promise<void> {
  const source = configFile === undefined ? config : readText(configFile, LIMITS.promptBytes);
  if (source === undefined) throw new Problem('Give the definition with --config JSON or --config-file PATH.');
  let draft: z.infer<typeof templateDraft>;
  try {
    draft = templateDraft.parse(JSON.parse(source.trim()));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Problem(`That is no definition of a template: ${cause}`);
  }
  return withApi(async (api) => {
    const { name } = await api.templates.create({ ...HERE, ...draft });
    print(`Created the template ${name}. To make a flow of it: ralph-studio init -t ${name} -n NAME`);
  });
}

function summarize(flow: string, timestamp: string): Promise<void> {
  return withApi(async (api) => {
    const { text, path, isSaved } = await api.flows.summariseArchive({ ...HERE, flow, timestamp });
    print(`${text}\n${isSaved ? `Saved as ${path}` : `${path} is there already, and was left as it is.`}`);
  });
}
