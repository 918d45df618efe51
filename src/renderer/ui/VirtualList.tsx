import { defaultRangeExtractor, useVirtualizer, type Virtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useLayoutEffect, useRef } from 'react';
import './VirtualList.css';

interface VirtualListProps<Row> {
  label: string;
  rows: readonly Row[];
  /** Has to keep its identity between renders. Without it, a row is known by its position. */
  keyOf?: (row: Row) => string;
  /** A guess; rows are measured once drawn. */
  rowHeight: number;
  /** Keeps the end in view as rows arrive, until the person scrolls away or opens a row. */
  follow?: boolean;
  children: (row: Row, index: number) => ReactNode;
}

/** Fills its parent's height, and draws only the rows in view. */
export function VirtualList<Row>(props: VirtualListProps<Row>): ReactNode {
  const { label, rows, keyOf, rowHeight, follow, children } = props;
  const scroller = useRef<HTMLElement>(null);
  const isFollowing = useRef(true);
  const lastTop = useRef(0);
  const virtualizer: Virtualizer<HTMLElement, Element> = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: useCallback((index: number) => keyOf?.(rows[index] as Row) ?? index, [rows, keyOf]),
    overscan: 4,
    // The scroll to the end comes later. Without this, the rows at the old place would be drawn first, for nothing.
    rangeExtractor: (range): number[] => {
      if (!follow || !isFollowing.current) return defaultRangeExtractor(range);
      const top = virtualizer.getTotalSize() - (virtualizer.scrollRect?.height ?? 0);
      const startIndex = virtualizer.getVirtualItemForOffset(top)?.index ?? 0;
      return defaultRangeExtractor({ ...range, startIndex, endIndex: range.count - 1, overscan: 1 });
    },
    useFlushSync: false,
  });
  // At the end there is no place to keep, and each such scroll has the page laid out.
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = follow && isFollowing.current ? () => false : undefined;
  const drawn = virtualizer.getVirtualItems();
  const height = virtualizer.getTotalSize();
  const room = virtualizer.scrollRect?.height;

  // Less room also moves the end out of view.
  useLayoutEffect(() => {
    if (follow && isFollowing.current) scroller.current?.scrollTo({ top: height });
  }, [follow, height, room]);

  const noteScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    if (scrollHeight - scrollTop - clientHeight < rowHeight) isFollowing.current = true;
    else if (scrollTop < lastTop.current) isFollowing.current = false;
    lastTop.current = scrollTop;
  };

  return (
    <section
      ref={scroller}
      className="virtual-list"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls has to be reachable by keyboard
      tabIndex={0}
      onScroll={(event) => noteScroll(event.currentTarget)}
      onClickCapture={({ currentTarget }) => {
        isFollowing.current &&= currentTarget.scrollHeight <= currentTarget.clientHeight;
      }}
    >
      <ul style={{ height, paddingTop: drawn[0]?.start }}>
        {drawn.map(({ key, index }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
          >
            {children(rows[index] as Row, index)}
          </li>
        ))}
      </ul>
    </section>
  );
}
