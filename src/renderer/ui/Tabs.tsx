import { Tabs as Base } from '@base-ui/react/tabs';
import type { ReactNode } from 'react';
import './Tabs.css';

export interface Tab<Value> {
  value: Value;
  title: string;
  count?: number;
  content: ReactNode;
}

interface TabsProps<Value> {
  label: string;
  tabs: Tab<Value>[];
  value: Value;
  onChange: (value: Value) => void;
  /** Controls at the end of the tab strip. */
  extra?: ReactNode;
}

export function Tabs<Value extends string>({ label, tabs, value, onChange, extra }: TabsProps<Value>): ReactNode {
  return (
    <Base.Root className="tabs column" value={value} onValueChange={onChange}>
      <div className="tabs-strip row">
        <Base.List className="tabs-list" aria-label={label} activateOnFocus>
          {tabs.map((tab) => (
            <Base.Tab key={tab.value} value={tab.value} className="tab">
              {tab.title}
              {tab.count !== undefined && <span className="tab-count">{tab.count}</span>}
            </Base.Tab>
          ))}
        </Base.List>
        {extra}
      </div>
      <Base.Panel key={value} value={value} className="tabs-panel">
        {tabs.find((tab) => tab.value === value)?.content}
      </Base.Panel>
    </Base.Root>
  );
}
