// Our parts of a pull request's text, within the repository's template and beside what people write there.
import { paragraphs } from '../formats/markdown';
import { marker, section, withSection } from './markers';
import { blocksOf } from './template';
import type { PullText } from './types';

const HEADINGS = {
  asked: 'What was asked',
  changed: 'What changed',
  proof: 'Proof',
  cost: 'Cost',
  issues: '',
};

type Part = keyof typeof HEADINGS;
export type Parts = Record<Part, string>;

const PARTS = Object.keys(HEADINGS) as Part[];
/** GitHub's, and the lowest of the forges'. */
const LONGEST_BODY = 65_536;
const NOT_FOR_US = /check ?list|\b(types?|kind|breaking|screenshots?|release notes?|change ?log)\b/i;
/** A heading has the first of these meanings that fits. */
const MEANINGS: [Part | 'summary', RegExp][] = [
  ['proof', /\b(test(s|ed|ing)?|verif\w+|validat\w+|proof|QA)\b/i],
  ['issues', /\b(issues?|tickets?|related|closes)\b/i],
  ['cost', /\bcosts?\b/i],
  ['asked', /\b(why|motivation|context|background|problem|purpose|goal|asked|rationale)\b/i],
  ['summary', /\b(summary|description|overview|about)\b/i],
  ['changed', /\b(change[sd]?|solution|implementation|approach|what|how)\b/i],
];
const DRAFT = new RegExp(marker('draft', '(\\w+)'));

/** `stamp` tells this pull request from another whose branch had the same name. */
export function newBody(template: string, parts: Parts, isDraft: boolean, stamp: string): string {
  const blocks = blocksOf(template);
  const meanings = blocks.map(({ heading }) =>
    NOT_FOR_US.test(heading) ? undefined : MEANINGS.find(([, words]) => words.test(heading))?.[0],
  );
  const placeOf = (part: Part): number => {
    const own = meanings.indexOf(part);
    if (own >= 0 || (part !== 'asked' && part !== 'changed')) return own;
    return meanings.indexOf('summary');
  };
  const written = (place: number): string[] => {
    const here = PARTS.filter((part) => placeOf(part) === place);
    const label = (part: Part): string => (place < 0 ? `## ${HEADINGS[part]}` : `**${HEADINGS[part]}**`);
    return here.map((part) =>
      paragraphs([HEADINGS[part] && (place < 0 || here.length > 1) && label(part), section(part, parts[part])]),
    );
  };
  return paragraphs([
    ...blocks.flatMap(({ lead, rest }, place) => [lead.trim(), ...written(place), rest.trimEnd()]),
    ...written(-1),
    `${marker('draft', `${isDraft}`)}\n${marker('pull', stamp)}`,
  ]);
}

/** What has to be sent for it to say this. The title stays, and so does whatever a person has edited or chosen. */
export function revised(present: PullText, parts: Parts, isDraft: boolean): Partial<PullText> {
  const isOursToSet = DRAFT.exec(present.body)?.[1] === `${present.isDraft}`;
  const marked = present.body.replace(DRAFT, marker('draft', isOursToSet ? `${isDraft}` : 'chosen'));
  const body = PARTS.reduce((each, part) => withSection(each, part, parts[part]), marked);
  const fitting = body.length <= LONGEST_BODY ? body : marked;
  return {
    ...(fitting !== present.body && { body: fitting }),
    ...(isOursToSet && isDraft !== present.isDraft && { isDraft }),
  };
}
