import { posix } from 'node:path';
import { stringify } from 'yaml';
import type { TemplateDraft } from '../../core/api/templates';
import { loopKeyOf, numberedFolder } from '../../core/builder/folders';
import { Problem } from '../../core/problem';
import { CONFIG_FILE, FLOWS_FOLDER } from './load';

type LoopDraft = TemplateDraft['loops'][number];

/** Each file of a new template: its path from the template's folder, and its text. */
export function filesOfDraft({ name, description, loops: drafts }: TemplateDraft): [path: string, text: string][] {
  const loops = drafts.map((draft, order) => {
    const key = keyOf(draft.name);
    const folder = numberedFolder(order, key);
    return { draft, order, key, folder, dataFiles: (draft.data_files ?? []).map(dataFileName) };
  });
  const twin = loops.find(({ key }, at) => loops.findIndex((other) => other.key === key) < at);
  if (twin) throw new Problem(`Two loops would both be "${twin.key}". Give each its own name.`);

  const entries = loops.map(({ draft, order, key, folder, dataFiles }) => [
    key,
    {
      order,
      name: draft.name,
      prompt: `${folder}/prompt.md`,
      tracker: `${folder}/tracker.md`,
      stages: draft.stages,
      completion: draft.completion,
      model: draft.model || undefined,
      multi_agent: draft.multi_agent === true ? { enabled: true, max_agents: 3 } : (draft.multi_agent ?? false),
      data_files: dataFiles.length ? dataFiles.map((file) => `${folder}/${file}`) : undefined,
      entities: draft.entities ?? undefined,
      claude_args: draft.claude_args ?? undefined,
    },
  ]);
  const config = { name, description: description ?? '', version: 1, dir: FLOWS_FOLDER };
  return [
    [CONFIG_FILE, stringify({ ...config, loops: Object.fromEntries(entries) }, { lineWidth: 0 })],
    ...loops.flatMap(({ draft, folder, dataFiles }): [string, string][] => [
      [`loops/${folder}/prompt.md`, draft.prompt?.trim() ? draft.prompt : placeholderPrompt(draft, folder)],
      [`loops/${folder}/tracker.md`, newTracker(draft.name, draft.stages[0])],
      ...dataFiles.map((file): [string, string] => [`loops/${folder}/${file}`, newDataFile(file)]),
    ]),
  ];
}

export function newTracker(loop: string, stage: string = 'idle'): string {
  return `# ${loop} tracker\n\n- stage: ${stage}\n- active_task: none\n`;
}

export function newDataFile(path: string): string {
  return path.endsWith('.md') ? `# ${posix.basename(path, '.md')}\n` : '';
}

function keyOf(name: string): string {
  const key = loopKeyOf(name, Infinity);
  if (!key || /\.\.|[/\\]/.test(name)) throw new Problem(`"${name}" cannot be the name of a loop.`);
  return key;
}

function dataFileName(name: string): string {
  if (/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]*$/u.test(name) && !/^(prompt|tracker)\.md$/i.test(name)) return name;
  throw new Problem(`"${name}" cannot be the name of a data file. Give a plain name of its own, such as notes.md.`);
}

function placeholderPrompt({ name, stages, completion }: LoopDraft, folder: string): string {
  return `# ${name}

<!-- Say here what this loop should do. -->

Your progress is in \`${FLOWS_FOLDER}/{{APP_NAME}}/${folder}/tracker.md\`. Read it, do the next of these stages, and note
there how far you came: ${stages.join(', ')}.

When no work is left, add this line to it: \`<promise>${completion}</promise>\`
`;
}
