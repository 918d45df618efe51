import { File } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LeftOut } from '../../../core/run/events';
import { LEFT_OUT_WORDS } from '../../../core/run/holds';
import { Few } from '../../ui/Few';
import { FileActions } from './FileActions';
import type { Whose } from './place';

interface FileNamesProps extends Whose {
  files: { path: string; why?: LeftOut['why'] }[];
  first?: number;
}

/** Files by name, each with the reason why no commit holds it, where there is one. */
export function FileNames({ files, first, ...whose }: FileNamesProps): ReactNode {
  return (
    <div className="file-names column">
      <Few rows={files} first={first}>
        {({ path, why }) => (
          <div key={path} className="row">
            <File />
            <span>
              <code>{path}</code> {why && <span className="faint">{LEFT_OUT_WORDS[why]}</span>}
            </span>
            <FileActions path={path} {...whose} />
          </div>
        )}
      </Few>
    </div>
  );
}
