// What is asked of Linear. It charges a query for all that it might list, so comments and links are asked for apart.

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface WorkflowState {
  id: string;
  name: string;
  type: string;
  position: number;
}

export interface LinearIssue {
  id: string;
  identifier: string;
  title: string;
  description: string | null;
  url: string;
  createdAt: string;
  updatedAt: string;
  archivedAt: string | null;
  state: Pick<WorkflowState, 'name' | 'type'>;
  creator: { id: string } | null;
  project: { id: string } | null;
}

export interface LinearComment {
  id: string;
  body: string;
  createdAt: string;
  /** None for an integration, or for somebody outside the workspace. */
  user: { name: string; isMe: boolean; app: boolean } | null;
}

export interface Relation {
  type: string;
  issue: Pick<LinearIssue, 'identifier' | 'archivedAt' | 'state'>;
}

const pageOf = (parts: string): string => `{ nodes { ${parts} } pageInfo { hasNextPage endCursor } }`;
const PAGING = 'first: 100, after: $after';
const ISSUE =
  'id identifier title description url createdAt updatedAt archivedAt state { name type } creator { id } project { id }';

export const LINEAR_QUERIES = {
  project: 'query Project($id: String!) { project(id: $id) { id } }',
  named:
    'query Named($name: String!) { projects(first: 2, filter: { name: { eqIgnoreCase: $name } }) { nodes { id } } }',
  issues: `query Issues($id: String!, $after: String) { project(id: $id) {
    issues(${PAGING}, filter: { state: { type: { nin: ["completed", "canceled"] } } }) ${pageOf(ISSUE)} } }`,
  issue: `query Issue($id: String!) { issue(id: $id) { ${ISSUE} } }`,
  comments: `query Comments($id: String!, $after: String) { issue(id: $id) {
    comments(${PAGING}) ${pageOf('id body createdAt user { name isMe app }')} } }`,
  relations: `query Relations($id: String!, $after: String) { issue(id: $id) {
    inverseRelations(${PAGING}) ${pageOf('type issue { identifier archivedAt state { name type } }')} } }`,
  states: `query States($id: String!) { issue(id: $id) {
    id state { name type } team { states(first: 100) { nodes { id name type position } } } } }`,
  move: 'mutation Move($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }',
  comment: 'mutation Comment($input: CommentCreateInput!) { commentCreate(input: $input) { success } }',
  edit: 'mutation Edit($id: String!, $input: CommentUpdateInput!) { commentUpdate(id: $id, input: $input) { success } }',
  attach: 'mutation Attach($input: AttachmentCreateInput!) { attachmentCreate(input: $input) { success } }',
} as const;
