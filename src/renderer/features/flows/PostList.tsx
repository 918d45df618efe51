import { Bell, Signpost, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import type { Post } from '../../store/usePosts';
import { IconButton } from '../../ui/Button';
import { Few } from '../../ui/Few';
import { agoWords } from '../../ui/words';
import './PostList.css';

interface PostListProps {
  project: string;
  posts: Post[];
  isReadOnly?: boolean;
}

/** Decisions that agents of classic loops made by themselves, and their calls for attention. */
export function PostList({ project, posts, isReadOnly }: PostListProps): ReactNode {
  return (
    <div className="stack">
      <Few rows={posts} first={30}>
        {(post) => {
          const { kind, id, app, loop, timestamp } = post;
          const isDecision = kind === 'decisions';
          const source = [app, loop, ...(isDecision ? [post.item, post.agent] : [])].filter(
            (part) => part && part !== 'unknown',
          );
          return (
            <article
              key={`${kind}/${id}`}
              className="post card with-icon"
              data-tone="info"
              aria-label={isDecision ? 'Decision' : 'Notification'}
            >
              {isDecision ? <Signpost /> : <Bell />}
              <div className="grow prose">
                <strong>{isDecision ? post.decision : messageIn(post.payload)}</strong>
                {isDecision && <p className="soft">{post.reasoning}</p>}
                <p className="faint">{[...source, agoWords(Date.parse(timestamp))].join(' · ')}</p>
              </div>
              {!isReadOnly && (
                <IconButton
                  label="Dismiss"
                  icon={X}
                  onClick={() => attempt(() => api.posts.dismiss({ project, kind, id }))}
                />
              )}
            </article>
          );
        }}
      </Few>
    </div>
  );
}

/** A payload is any JSON. An agent's hook puts its words in `message`. */
function messageIn(payload: unknown): string {
  const { message, title } = Object(payload);
  return (
    [payload, message, title].find((each) => typeof each === 'string' && each) ?? 'An agent asks for your attention'
  );
}
