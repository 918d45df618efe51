import { expect, test } from 'vitest';
import { loadFlow } from '../../src/main/flows/load';
import { titleFromFiles } from '../../src/main/flows/run-title';
import { classicFlow } from '../support/classic';
import { connect } from './connect';
import { makeWorld } from './fixtures';

const nameOf = ({ project }, flow) => titleFromFiles(project, loadFlow(project, flow).flow);

test("a flow's run is named after the tasks that it was given", async () => {
  const world = makeWorld();
  const [api, { project }] = [connect(world), world];
  await api.flows.create({ project, template: 'task-graph', name: 'mine' });
  for (const title of ['Mend add', 'Add search'])
    await api.flows.addItem({ project, flow: 'mine', loop: 'tasks', title });
  expect(nameOf(world, 'mine')).toBe('Mend add and 1 more task');
});

test.each([
  ['open boxes', '- [x] SHELF-1: Tea\n- [ ] SHELF-2: Coffee\n', 'Coffee'],
  ['prompt', undefined, 'Stock one shelf.'],
])("a classic loop's run is named after its %s", (_, tracker, name) => {
  expect(nameOf(makeWorld(classicFlow({ stock: { tracker } })), 'shop')).toBe(name);
});
