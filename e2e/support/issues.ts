import type { User } from './hosting';

/** A hosted repository's issues with one label, as its people use them. */
export async function issuesOn(repo, kind: 'gitea' | 'github', label: string) {
  const made = await repo.api('POST', '/labels', { name: label, color: 'ededed' });
  const keyOf = ({ id, name }) => (kind === 'gitea' ? id : name);
  const labelsOf = async (number) => (await repo.api('GET', `/issues/${number}`)).labels;
  const choose = (number, as: User = 'writer') =>
    repo.api('POST', `/issues/${number}/labels`, { labels: [keyOf(made)] }, as);
  return {
    choose,
    async add(title: string, body = '', { as = 'owner' as User, isChosen = true } = {}) {
      const { number } = await repo.api('POST', '/issues', { title, body }, as);
      if (isChosen) await choose(number);
      return number;
    },
    async unlabel(number, name = label) {
      const found = (await labelsOf(number)).find((each) => each.name === name);
      await repo.api('DELETE', `/issues/${number}/labels/${encodeURIComponent(keyOf(found))}`);
    },
    close: (number) => repo.api('PATCH', `/issues/${number}`, { state: 'closed' }),
    /** Its state labels, without `ralph: `. */
    state: async (number) =>
      (await labelsOf(number)).flatMap(({ name }) => (name.startsWith('ralph: ') ? name.slice(7) : [])).join(),
    comments: async (number) => (await repo.api('GET', `/issues/${number}/comments`)).map(({ body }) => body),
  };
}
