import { File } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LeftOut } from '../../../../core/run/events';
import { LEFT_OUT_WORDS } from '../../../../core/run/holds';
import { Few } from '../../../ui/Few';

/** Files by name, each with the reason why no commit holds it, where there is one. */
export function FileNames({ files }: { files: { path: string; why?: LeftOut['why'] }[] }): ReactNode {
  return (
    <div className="file-names column">
      <Few rows={files} first={4}>
        {({ path, why }) => (
          <div key={path}>
            <File />
            <span>
              <code>{path}</code> {why && <span className="faint">{LEFT_OUT_WORDS[why]}</span>}
            </span>
          </div>
        )}
      </Few>
    </div>
  );
}
