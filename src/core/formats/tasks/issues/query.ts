// `github:LABEL`, `gitea:LABEL` and `linear:PROJECT` stand where a task file's name does, and are never paths.

export const TRACKER_TITLES = { github: 'GitHub', gitea: 'Gitea', linear: 'Linear' } as const;
export type TrackerKind = keyof typeof TRACKER_TITLES;

export interface IssueQuery {
  kind: TrackerKind;
  /** The label, or Linear's project. */
  name: string;
}

export function issueQueryOf(file: string | undefined): IssueQuery | undefined {
  const [, kind, name = ''] = /^(github|gitea|linear):(.*)$/is.exec(file ?? '') ?? [];
  return kind ? { kind: kind.toLowerCase() as TrackerKind, name: name.trim() } : undefined;
}

export function queryName({ kind, name }: IssueQuery): string {
  return `${kind}:${name}`;
}

/** The same for every spelling of one task file or tracker. Letter case does not count in a label. */
export function sourceKeyOf(file: string): string {
  const query = issueQueryOf(file);
  return query ? queryName(query).toLowerCase() : file;
}

export function isSameSource(one: string | undefined, other: string): boolean {
  return one !== undefined && sourceKeyOf(one) === sourceKeyOf(other);
}

/** For a heading. */
export function queryWords({ kind, name }: IssueQuery): string {
  return kind === 'linear' ? `Linear project “${name}”` : `${TRACKER_TITLES[kind]} issues labelled “${name}”`;
}
