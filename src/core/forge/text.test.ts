import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { partsOf, statusOf } from '../run/pulls/text';
import { inertLine, inertQuote } from './inert';
import { isOurs } from './markers';
import { newBody, revised } from './pull-body';
import { requestsAmong } from './requests';
import { formAsMarkdown, TEMPLATE_BYTES, templateAmong } from './template';

const markdown = new MarkdownIt({ html: true });
const PIECES = String.raw`@ ada org/team # ! 7 GH- gh- fixes Closes: o/r https://h.example/o/r /issues/ /pull/ /%69ssues/ &#64; &#x23; &commat; &num; & ; \ * ** _ < > <!-- --> <b> </b> [ ] ( ) : ~~~ ralph-studio:proof end`;
const piece = fc.constantFrom(...PIECES.split(' '), '`', '```', ' ', '\n', '\r', '\0', '\u202e', '\n\n');
const hostile = fc.array(piece, { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''));
const ACTED_ON = /@\w|[#!]\d|GH-\d|\/(issues|pull|%69ssues)\/\d/i;
const PARTS = { asked: 'ASKED', changed: 'CHANGED', proof: 'PROOF', cost: 'COST', issues: 'Closes #3' };
const visible = (body) =>
  body
    .replace(/<!-- ralph-studio.*/g, '')
    .split(/\n+/)
    .filter(Boolean);

test('no text calls anybody, names an issue, leaves its quotation or forges a marker', () => {
  fc.assert(
    fc.property(hostile, fc.integer({ min: 5, max: 300 }), (text, most) => {
      for (const safe of [inertQuote(text, most), `- ${inertLine(text, most)}`]) {
        const html = markdown.render(`${safe}\n\n## Ours`);
        expect(safe).not.toMatch(ACTED_ON);
        expect(html.replace(/<[^>]*>/g, '')).not.toMatch(ACTED_ON);
        expect(html).not.toMatch(/<(!--|a |img |b>)/);
        expect(html).toMatch(/(^|<\/blockquote>\n|<\/ul>\n|<hr>\n)<h2>Ours<\/h2>\n$/);
        expect(isOurs(safe)).toBe(false);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('the template is found in each place and letter case, and a folder of several has no default', () => {
  for (const path of [
    'PULL_REQUEST_TEMPLATE.md',
    'docs/pull_request_template.txt',
    '.forgejo/Pull_Request_Template.MD',
  ])
    expect(templateAmong(['src/pull_request_template.md', path], 'gitea')).toBe(path);
  const both = ['.gitea/pull_request_template.md', '.github/pull_request_template.md'];
  expect([templateAmong(both, 'gitea'), templateAmong(both, 'github')]).toEqual(both);
  const many = ['.github/PULL_REQUEST_TEMPLATE/a.md', '.github/PULL_REQUEST_TEMPLATE/b.md'];
  expect([templateAmong(many, 'github'), templateAmong(many.slice(1), 'github')]).toEqual([undefined, many[1]]);
  const field = { type: 'checkboxes', attributes: { label: 'Rules', options: [{ label: 'Read' }] } };
  expect(formAsMarkdown({ body: [null, field] })).toBe('### Rules\n\n- [ ] Read\n');
});

test('known headings are filled, the rest is kept, and what has no heading is added', () => {
  const template =
    '\uFEFF---\nname: PR\n---\n## Summary\n<!-- Say\n## Testing\n-->\n\nHow was it tested?\n---\n- [ ] By hand\n## Type of change\n- [ ] Fix\n**Related issues**\nFixes #123\n```\n# Cost';
  expect(visible(newBody(template.replaceAll('\n', '\r\n'), PARTS, false, 's')).join('|')).toBe(
    '## Summary|<!-- Say|## Testing|-->|**What was asked**|ASKED|**What changed**|CHANGED|How was it tested?|---|PROOF|- [ ] By hand|## Type of change|- [ ] Fix|**Related issues**|Closes #3|Fixes #\u200b123|```|# Cost|```|## Cost|COST',
  );
});

test('a template’s front matter is left out, also with spaces at the ends of its lines', () => {
  expect(visible(newBody('---  \nname: PR  \n---  \n## Summary\n', PARTS, false, 's'))[0]).toBe('## Summary');
});

test('a person’s edits and their choice of draft stay', () => {
  const first = newBody('- [ ] Read', PARTS, true, 's');
  expect(revised({ body: first, isDraft: true }, PARTS, true)).toEqual({});
  const edited = first.replace('[ ]', '[x]').replace('CHANGED', 'Mine').replaceAll('\n', '\r\n');
  const { body, isDraft } = revised(
    { body: edited, isDraft: true },
    { ...PARTS, changed: 'X', proof: '$& new' },
    false,
  );
  expect([isDraft, /\[x\].*Mine.*\$& new/s.test(body), body.includes('PROOF')]).toEqual([false, true, false]);
  const chosen = revised({ body, isDraft: true }, PARTS, true);
  expect(revised({ body: chosen.body, isDraft: true }, PARTS, false)).toEqual({});
  expect(revised({ body: 'All mine', isDraft: false }, PARTS, true)).toEqual({});
});

test.each([1, 5, 600])('the text of %i long tasks fits, and unchecked work does not pass', (count) => {
  const long = '@\n'.repeat(count > 5 ? 200 : 20_000);
  const commits = Array(12).fill({ id: 'abcdef123', subject: long.slice(0, 300) });
  const task = { status: 'done', pull: 'b', title: long, text: `${long}!`, summary: long, commits, checks: [] };
  const tasks = Array.from({ length: count }, (_, at) => ({ ...task, key: `${at}`, issue: { reference: `#${at}` } }));
  const pull = { branch: 'b', unpushed: [] };
  const state = { tasks, jobs: [], pulls: [pull], settings: {}, spec: { flow: { loops: [] } } };
  const parts = partsOf(state, pull, (text) => text, Array(300).fill(long.slice(0, 300)));
  expect(newBody('x'.repeat(TEMPLATE_BYTES), parts, true, 's').length).toBeLessThan(65_536);
  expect(statusOf(state, pull).state).toBe('pending');
});

test('only remarks that ask for something are requests', () => {
  const said = [
    { id: 'asks', body: 'Rename it' },
    { id: 'quotes', body: '> <!-- ralph-studio:answer 1 -->\n\nNo' },
    { id: 'nit', body: 'Fine, but rename it', verdict: 'approved' },
    { body: 'Clean and well tested', verdict: 'approved' },
    { body: 'LGTM, thanks! 👍' },
    { body: '/retest' },
    { body: '', verdict: 'changes-requested' },
    { body: 'Done\n\n<!-- ralph-studio:answer 1 -->' },
    { body: 'Old', thread: 't', isResolved: true },
    { body: 'Older still', thread: 't' },
  ];
  expect(requestsAmong(said).map(({ id }) => id)).toEqual(['asks', 'quotes', 'nit']);
});
