import { FileDiff, Maximize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { itemLabel } from '../../../core/run/activity';
import { hasWorktrees } from '../../../core/run/work';
import { IconButton } from '../../ui/Button';
import { Empty } from '../../ui/Placeholder';
import { useRunContext } from '../run/context';
import { ChangesDialog } from './ChangesDialog';
import { awaitsApproval, ItemChanges } from './ItemChanges';

export function ChangesTab(): ReactNode {
  const { state, openedItem } = useRunContext();
  const [key, setKey] = useState(openedItem);
  const [isEnlarged, setEnlarged] = useState(false);
  const items = state.items.filter(({ work, base, branch, changes }) => work || base || branch || changes.length > 0);
  const item =
    items.find((each) => each.key === key) ??
    items.find(awaitsApproval) ??
    items.find(({ status }) => status === 'running') ??
    items.findLast(({ changes }) => changes.length > 0) ??
    items[0];
  // Once it is shown, an item stays until the person picks another.
  if (item && item.key !== key) setKey(item.key);
  if (!item) {
    return (
      <Empty icon={FileDiff} title="No changes">
        {!hasWorktrees(state)
          ? 'Agents work in your folder itself, so their changes cannot be told from yours.'
          : 'They appear here as agents work.'}
      </Empty>
    );
  }
  return (
    <div className="changes-tab">
      <div className="row">
        <select
          className="input grow"
          aria-label="Whose changes"
          value={item.key}
          onChange={({ target }) => setKey(target.value)}
        >
          {items.map((each) => (
            <option key={each.key} value={each.key}>
              {itemLabel(each)}
            </option>
          ))}
        </select>
        <IconButton label="Enlarge the changes" icon={Maximize2} onClick={() => setEnlarged(true)} />
      </div>
      {isEnlarged ? (
        <ChangesDialog item={item} onClose={() => setEnlarged(false)} />
      ) : (
        <ItemChanges key={item.key} item={item} />
      )}
    </div>
  );
}
