export interface DiffLine {
  kind: 'file' | 'hunk' | 'added' | 'removed' | 'same';
  text: string;
}

const BOOKKEEPING = /^(index |--- |\+\+\+ )/;

/** A patch as lines to draw. Git's bookkeeping between a file's name and its first hunk is left out. */
export function diffLines(patch: string): DiffLine[] {
  let inHunk = false;
  return patch.split('\n').flatMap((text): DiffLine | [] => {
    if (text.startsWith('diff --git ')) {
      inHunk = false;
      return { kind: 'file', text: text.replace(/^.* "?b\/(.*?)"?$/, '$1') };
    }
    inHunk ||= text.startsWith('@@');
    if (text === '' || (!inHunk && BOOKKEEPING.test(text))) return [];
    if (!inHunk && text.startsWith('new file mode')) return { kind: 'hunk', text: 'A new file' };
    if (!inHunk && text.startsWith('deleted file mode')) return { kind: 'hunk', text: 'This file is deleted' };
    if (!inHunk || text.startsWith('@@')) return { kind: 'hunk', text };
    return { kind: text.startsWith('+') ? 'added' : text.startsWith('-') ? 'removed' : 'same', text };
  });
}
