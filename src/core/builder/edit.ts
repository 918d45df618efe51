import { parseYaml } from '../formats/yaml';
import { editYaml } from '../formats/yaml-edit';
import type { Draft, DraftLoop, Edit, Place } from './draft';
import { promptFileOf } from './folders';
import { giveTaskFile, handoversOf } from './handovers';
import { addLoop, insertLoop, link, unlink } from './link-edits';
import { deleteLoop, dropEntity, duplicateLoop, moveLoop, renameLoop } from './loop-edits';
import { setPoints } from './positions';
import { addStage, deleteStage, duplicateStage, moveStage, renameStage } from './stage-edits';
import { loopsOf, mappingOf, stagesOf, textOf } from './values';
import { setStageKey, Workpiece } from './workpiece';

/**
 * Gives the draft after an edit, with every reference mended, or the same draft if nothing changed. Throws a `Problem`
 * for an edit that cannot be made, such as giving a stage another one's name, or any but `yaml` on invalid text.
 */
export function applyEdit(draft: Draft, edit: Edit): Draft {
  if (edit.kind === 'yaml') return withText(draft, edit.text);
  if (edit.kind === 'prompt' && edit.stage === undefined) return withPrompt(draft, edit.loop, edit.text);

  let work: Workpiece | undefined;
  const yaml = editYaml(draft.yaml, (data, copy) => {
    work = new Workpiece(draft, data, copy);
    // The copy is free of `undefined`, which YAML cannot hold, and shares nothing with the caller's values.
    change(work, JSON.parse(JSON.stringify(edit)));
  });
  const { name, files } = work as Workpiece;
  if (yaml === draft.yaml && name === draft.name) return draft;
  return { ...draft, name, yaml, loops: filesFor(yaml, files) };
}

function change(work: Workpiece, edit: Exclude<Edit, { kind: 'yaml' }>): void {
  switch (edit.kind) {
    case 'set':
      if (edit.key === 'name') rename(work, edit, String(edit.value ?? ''));
      else set(work, edit, edit.key, edit.value);
      break;
    case 'prompt':
      // A text that was wiped stays as an empty one, by which it is flagged.
      set(work, edit, 'prompt', edit.text);
      break;
    case 'rename':
      rename(work, edit, edit.name);
      break;
    case 'add-loop':
      addLoop(work, edit, edit.after);
      break;
    case 'insert-loop':
      insertLoop(work, edit, edit.from, edit.to);
      break;
    case 'add-stage':
      addStage(work, edit.loop, edit.values, edit.index);
      break;
    case 'duplicate':
      if (edit.stage === undefined) duplicateLoop(work, edit.loop);
      else duplicateStage(work, edit.loop, edit.stage);
      break;
    case 'move':
      if (edit.stage === undefined) moveLoop(work, edit.loop, edit.index);
      else moveStage(work, edit.loop, edit.stage, edit.into ?? edit.loop, edit.index);
      break;
    case 'delete':
      if (edit.stage === undefined) deleteLoop(work, edit.loop);
      else deleteStage(work, edit.loop, edit.stage);
      break;
    case 'position':
      setPoints(work, edit.points);
      break;
    case 'link':
      link(work, edit.from, edit.to, edit.waitOnly);
      break;
    case 'unlink':
      unlink(work, edit.from, edit.to);
      break;
    default:
      edit satisfies never;
  }
}

function rename(work: Workpiece, { loop, stage }: Place, name: string): void {
  if (loop === undefined) {
    work.name = name;
    if (work.kind === 'template') work.set(work.data, 'name', name);
  } else if (stage === undefined) renameLoop(work, loop, name);
  else renameStage(work, loop, stage, name);
}

function set(work: Workpiece, { loop: key, stage }: Place, field: string, value: unknown): void {
  if (key === undefined) {
    const gone = field === 'entities' ? Object.keys(mappingOf(work.data.entities)) : [];
    for (const name of gone) if (!(name in mappingOf(value))) dropEntity(work, name);
    work.set(work.data, field, value);
    return;
  }
  const loop = work.loop(key);
  if (stage !== undefined) setStageKey(stagesOf(loop), work.stageIndex(key, stage), field, value);
  else if (field === 'items' && value === true) giveTaskFile(work, key);
  else work.set(loop, field, value);
  for (const { to } of handoversOf(loop).filter((each) => each.field === field))
    if (work.keys.includes(to) && work.loop(to).items) giveTaskFile(work, to);
}

/** Loops that share a prompt file share its text. */
function withPrompt(draft: Draft, key: string, prompt: string): Draft {
  const edited = draft.loops[key];
  if (!edited || edited.prompt === prompt) return draft;
  const loops = Object.entries(draft.loops).map(([each, loop]) => {
    const isSameFile = each === key || (loop.promptFile && loop.promptFile === edited.promptFile);
    return [each, isSameFile ? { ...loop, prompt } : loop];
  });
  return { ...draft, loops: Object.fromEntries(loops) };
}

function withText(draft: Draft, yaml: string): Draft {
  if (yaml === draft.yaml) return draft;
  const [before, now] = [draft.yaml, yaml].map(
    (text) => textOf(mappingOf(parseYaml(text).data).name) ?? /^name: *["']?([\w-]+)/m.exec(text)?.[1],
  );
  const name = draft.kind === 'template' && now && now !== before ? now : draft.name;
  return { ...draft, name, yaml, loops: filesFor(yaml, new Map(Object.entries(draft.loops))) };
}

/** Matches the loops of a text with what the draft holds for them: by key, or else by their prompt's path. */
function filesFor(yaml: string, files: Map<string, DraftLoop>): Draft['loops'] {
  const loops = loopsOf(parseYaml(yaml).data);
  const keys = new Set(loops.map(([key]) => key));
  for (const [key, loop] of loops) {
    const promptFile = promptFileOf(loop);
    const twin = [...files].find(([other, file]) => other !== key && file.promptFile === promptFile);
    const own = files.get(key);
    const sharer = twin && keys.has(twin[0]) && own?.promptFile !== promptFile ? twin[1] : undefined;
    const known = own && (own.promptFile || !twin) ? own : twin?.[1];
    if (twin && known === twin[1] && !keys.has(twin[0])) files.delete(twin[0]);
    files.set(key, {
      ...known,
      prompt: (sharer ?? known)?.prompt ?? '',
      promptFile: promptFile ?? known?.promptFile ?? '',
    });
  }
  return Object.fromEntries(files);
}
