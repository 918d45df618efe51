import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { desktop } from '../../store/api';
import { FileNames } from './FileNames';
import { mentionsIn } from './mentions';
import { useFilePlace } from './place';

/** The project's files that a message names, to go below it. */
export function MentionedFiles({ text }: { text: string }): ReactNode {
  const place = useFilePlace({ isFromProject: true });
  const paths = useMemo(() => mentionsIn(text), [text]);
  const { data } = useQuery({
    queryKey: ['mentioned-files', place, paths],
    queryFn: () => (place && paths.length > 0 ? desktop.findFiles({ ...place, paths }) : []),
  });
  return data?.length ? <FileNames files={data.map((path) => ({ path }))} isFromProject /> : null;
}
