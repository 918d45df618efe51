// A template as one file.

import { isUtf8 } from 'node:buffer';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { ImportPreview } from '../../../core/api/builder';
import type { TemplateEntry } from '../../../core/api/templates';
import { commandsOf } from '../../../core/flow/commands';
import { nameProblem } from '../../../core/flow/names';
import { setYamlText } from '../../../core/formats/yaml-edit';
import { LIMITS } from '../../../core/limits';
import { Problem } from '../../../core/problem';
import { attempt } from '../../system/attempt';
import { causeOf, inside } from '../../system/files';
import { filesBelow } from '../../system/folders';
import { save } from '../../system/stored';
import { CONFIG_FILE, loadTemplate, readConfig } from '../load';
import { addTemplate, builtInNames, freeTemplateName, openTemplate } from '../templates';

const FORMAT = 'ralph-studio-template';
const VERSION = 1;
const MAX_FILES = 1000;
const TOO_LARGE = `A shared template has at most ${MAX_FILES} files and ${LIMITS.sharedTemplateBytes / 2 ** 20} MB.`;
/** A repository's settings can name commands, which git would run unasked. */
const IN_GIT = /(^|\/)(\.git|git~\d)(\/|$)/i;

const fileSchema = z.intersection(
  z.object({ path: z.string().max(1000), executable: z.boolean().optional() }),
  z.union([z.object({ text: z.string() }), z.object({ base64: z.base64() })]),
);
const bundleSchema = z.object({ name: z.string(), files: z.array(fileSchema) });
type Bundle = z.infer<typeof bundleSchema>;

export function exportTemplate(project: string, name: string, to: string): void {
  const { folder } = openTemplate(project, name);
  const found = filesBelow(folder)
    .filter((path) => !IN_GIT.test(path))
    .map((path) => ({ path, stats: statSync(sharedFile(folder, path)) }));
  if (found.length > MAX_FILES || found.reduce((sum, { stats }) => sum + stats.size, 0) > LIMITS.sharedTemplateBytes)
    throw new Problem(TOO_LARGE);
  const files = found.map(({ path, stats }) => {
    const bytes = readFileSync(join(folder, path));
    const body = isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
    return { path, executable: (stats.mode & 0o100) > 0 || undefined, ...body };
  });
  const content = `${JSON.stringify({ format: FORMAT, version: VERSION, name, files }, null, 2)}\n`;
  // What could not be imported is better refused now.
  readBundle(content);
  save(to, content);
}

export function previewImport(project: string, content: string): ImportPreview {
  const bundle = readBundle(content);
  const scratch = mkdtempSync(join(tmpdir(), 'ralph-import-'));
  try {
    unpack(bundle, scratch);
    const { flow } = loadTemplate(scratch, CONFIG_FILE);
    const wanted = builtInNames().includes(bundle.name.toLowerCase()) ? `my-${bundle.name}` : bundle.name;
    return {
      name: freeTemplateName(project, nameProblem(wanted) ? 'imported' : wanted),
      flow,
      commands: commandsOf(flow, []),
      files: bundle.files.map(({ path, executable = false }) => ({ path, executable })),
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export function importTemplate(
  project: string,
  content: string,
  name: string,
  forAllProjects?: boolean,
): TemplateEntry {
  const bundle = readBundle(content);
  return addTemplate(project, { name, forAllProjects }, (staged) => {
    unpack(bundle, staged);
    loadTemplate(staged, CONFIG_FILE);
    save(join(staged, CONFIG_FILE), setYamlText(readConfig(staged, CONFIG_FILE), [], 'name', name));
  });
}

/** A link is shared as the file that it leads to. */
function sharedFile(folder: string, path: string): string {
  if (attempt(() => statSync(inside(folder, path)).isFile())) return inside(folder, path);
  throw new Problem(`${path} cannot be shared, because it is neither a file nor a link to one of the template's own.`);
}

function readBundle(content: string): Bundle {
  if (Buffer.byteLength(content) > LIMITS.sharedTemplateBytes) throw new Problem(TOO_LARGE);
  const refusal = 'This is not a template that Ralph Studio exported';
  let data: { format?: unknown; version?: unknown } | null;
  try {
    data = JSON.parse(content.trim());
  } catch {
    throw new Problem(`${refusal}, or it is damaged: it is not valid JSON.`);
  }
  if (data?.format !== FORMAT) throw new Problem(`${refusal}.`);
  if (Number(data.version) !== VERSION)
    throw new Problem(
      `This file is not of version ${VERSION}, which this Ralph Studio reads. A newer one may read it.`,
    );
  const { data: bundle, error } = bundleSchema.safeParse(data);
  if (!bundle)
    throw new Problem(`This file is damaged at ${error.issues[0]?.path.join('.')}. Export the template again.`);
  if (bundle.files.length > MAX_FILES) throw new Problem(TOO_LARGE);

  const seen = new Set<string>();
  for (const { path } of bundle.files) {
    // These rules hold on every system: a part that ends in a dot or a space is another one on Windows.
    if (IN_GIT.test(path) || path.split('/').some((part) => /^$|[\\:\p{C}]|[. ]$/u.test(part)))
      throw new Problem(`A shared template cannot hold a file called ${JSON.stringify(path)}.`);
    const folded = path.normalize().toLowerCase();
    if (seen.has(folded)) throw new Problem(`A shared template cannot hold ${path} twice, whatever the letter case.`);
    seen.add(folded);
  }
  return bundle;
}

/** Makes plain files only, so no path can lead through a link. */
function unpack({ files }: Bundle, folder: string): void {
  mkdirSync(join(folder, 'loops'));
  for (const file of files) {
    try {
      const path = join(folder, file.path);
      mkdirSync(dirname(path), { recursive: true });
      const bytes = 'text' in file ? file.text : Buffer.from(file.base64, 'base64');
      writeFileSync(path, bytes, { flag: 'wx', mode: file.executable ? 0o777 : 0o666 });
    } catch (error) {
      throw new Problem(`Cannot unpack ${file.path}: ${causeOf(error)}.`);
    }
  }
}
