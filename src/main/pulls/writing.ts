// What is posted for a pull request. Each step looks for its own result first, since a crash may have hidden that.
import { homedir, tmpdir } from 'node:os';
import { parse } from 'yaml';
import { marker } from '../../core/forge/markers';
import { newBody, type Parts, revised } from '../../core/forge/pull-body';
import { formAsMarkdown, TEMPLATE_BYTES, templateAmong } from '../../core/forge/template';
import { unless } from '../../core/forge/trouble';
import type { PullRequest } from '../../core/forge/types';
import { paragraphs } from '../../core/formats/markdown';
import { type Reply, repliesOf } from '../../core/run/pulls/due';
import { isDraft } from '../../core/run/pulls/proof';
import { answerText, type Cleaner, digestsOf, partsOf, statusOf, titleFor } from '../../core/run/pulls/text';
import { maskerOf } from '../engine/masking';
import { attempt } from '../system/attempt';
import { blobSize, pathsAt, textAt } from '../system/git/commits';
import { changedPaths } from '../system/git/trees';
import { nestedEnvFiles } from '../system/known-secrets';
import { repositoryOf } from '../workspace/places';
import type { Visit } from './visit';

function cleanerOf({ state, run: { env, engine, project } }: Visit): Cleaner {
  const masker = maskerOf({ state, env, envFiles: nestedEnvFiles(project) });
  const { root } = repositoryOf(state);
  const literal = (path: string): string => path.replace(/[$()*+.?[\]^{|}]/g, '\\$&').replace(/[\\/]/g, '[\\\\/]');
  const copy = `${literal(engine.home)}\\S*?[\\\\/]files[\\\\/]${literal(root.split(/[\\/]/).at(-1) ?? '')}`;
  const own = new RegExp(`(?:${copy}|${literal(root)})(?![\\w-])([\\\\/])?`, 'g');
  const folders = [engine.home, env.HOME ?? homedir(), tmpdir()].filter((path) => path.length > 1);
  const others = new RegExp(`(?<![\\w.])(?:${folders.map(literal).join('|')})(?![\\w-])`, 'g');
  return (text) =>
    masker
      .text(text)
      .replace(own, (_, slash) => (slash ? '' : '.'))
      .replace(others, '…');
}

interface Wanted {
  parts: Parts;
  isDraft: boolean;
  digest: string;
}

async function wantedFor(visit: Visit): Promise<Wanted> {
  const { state, pull, checkout } = visit;
  const parts = partsOf(state, pull, cleanerOf(visit), await changedPaths(checkout, pull.base, pull.tip));
  return { parts, isDraft: isDraft(state, pull), digest: digestsOf(state, pull).text };
}

/** From the base, where no agent has had a say in it. */
async function templateFor({ checkout, pull, connection }: Visit): Promise<string> {
  const path = templateAmong(await pathsAt(checkout, pull.base), connection.site.kind);
  if (!path || (await blobSize(checkout, `${pull.base}:${path}`)) > TEMPLATE_BYTES) return '';
  const text = (await textAt(checkout, pull.base, path)) ?? '';
  return /\.ya?ml$/i.test(path) ? formAsMarkdown(attempt(() => parse(text))).slice(0, TEMPLATE_BYTES) : text;
}

/** The one that an earlier sitting opened, or that a person has opened for our branch. */
export async function adopt(visit: Visit): Promise<PullRequest | undefined> {
  const found = await visit.connection.forge.findPull(visit.branch, visit.state.base?.branch);
  const isOurs =
    found?.state === 'open' ||
    found?.head.commit === visit.pull.pushed ||
    found?.body.includes(marker('pull', visit.stampOf('pull')));
  if (!found || !isOurs) return undefined;
  await visit.record({ type: 'pull-opened', number: found.number, url: found.url, isDraft: found.isDraft });
  return found;
}

export async function open(visit: Visit): Promise<PullRequest> {
  const { parts, isDraft, digest } = await wantedFor(visit);
  const opened = await visit.connection.forge.openPull({
    title: titleFor(visit.state, visit.pull, cleanerOf(visit)),
    body: newBody(await templateFor(visit), parts, isDraft, visit.stampOf('pull')),
    isDraft,
    head: visit.branch,
    base: visit.state.base?.branch ?? '',
  });
  await visit.record({ type: 'pull-opened', number: opened.number, url: opened.url, isDraft, digest });
  return opened;
}

export async function describe(visit: Visit, number: number): Promise<PullRequest> {
  const [{ forge }, { parts, isDraft, digest }] = [visit.connection, await wantedFor(visit)];
  // Read at the last moment, since the whole text is sent back.
  const present = await forge.pull(number);
  const changes = revised(present, parts, isDraft);
  const described = Object.keys(changes).length ? await forge.updatePull(number, changes) : present;
  await visit.record({ type: 'pull-described', digest, isDraft });
  return described;
}

export async function setStatus(visit: Visit, commit: string): Promise<void> {
  const { state, pull, connection } = visit;
  // A server may have no statuses at all.
  await connection.forge.setStatus(commit, statusOf(state, pull)).catch(unless(404, 410));
  await visit.record({ type: 'pull-status-set', commit, digest: digestsOf(state, pull).status });
}

/** A remark is answered in its thread. The other causes of a round share one comment. */
export async function answer(visit: Visit, number: number, reply: Reply): Promise<void> {
  const { state, pull, connection } = visit;
  const isRemark = ({ cause }: Reply): boolean => cause.kind === 'remark';
  const others = repliesOf(state, pull).filter(
    (each) => !isRemark(reply) && !isRemark(each) && each.item === reply.item && each.cause.id !== reply.cause.id,
  );
  const mark = marker('answer', visit.stampOf(isRemark(reply) ? reply.cause.id : reply.item));
  const remarks = await connection.forge.remarks(number);
  if (!remarks.some(({ body }) => body.includes(mark))) {
    const body = paragraphs([answerText(state, [reply, ...others], cleanerOf(visit)), mark]);
    const remark = remarks.find(({ id }) => id === reply.cause.id);
    await (remark ? connection.forge.answer(number, remark, body) : connection.forge.addComment(number, body));
  }
  for (const { cause } of [reply, ...others]) await visit.record({ type: 'pull-answered', cause: cause.id });
}
