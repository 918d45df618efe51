import type { ReactNode } from 'react';
import './Page.css';

interface PageProps {
  title: string;
  lead?: ReactNode;
  /** `wide` takes the window's width; `fill` takes its height, for a list that scrolls by itself. */
  layout?: 'wide' | 'fill';
  /** Buttons beside the title. */
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, layout, actions, children }: PageProps): ReactNode {
  return (
    <div className="page column" data-layout={layout}>
      <header>
        <div className="row">
          <h1 className="grow">{title}</h1>
          {actions}
        </div>
        {lead && <p className="soft">{lead}</p>}
      </header>
      {children}
    </div>
  );
}

export function Section({
  title,
  extra,
  children,
}: {
  title: string;
  extra?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="section column" aria-label={title}>
      <div className="row">
        <h2 className="caption grow">{title}</h2>
        {extra}
      </div>
      {children}
    </section>
  );
}
