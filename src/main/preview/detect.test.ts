import { expect, test } from 'vitest';
import { makeWorld } from '../../../e2e/support/make-world';
import { ownFolder } from '../workspace/setup/folder';
import { detectApp } from './detect';

const scripts = (named) => JSON.stringify({ scripts: named });
const detected = (files, chosen?) => detectApp(ownFolder(makeWorld(files, { git: false }).project), chosen);
const VITE = { 'package.json': scripts({ start: 'x', dev: 'vite' }), 'index.html': '' };

test.each([
  ['npm run dev', VITE],
  ['pnpm run start', { 'package.json': scripts({ dev: 'tsc --watch', start: 'node .' }), 'pnpm-lock.yaml': 'a: 1' }],
  ['npm run build && npm run preview', { 'package.json': scripts({ build: 'x', preview: 'x' }) }],
  ['(cd web && npm run dev)', { 'api/package.json': scripts({ dev: 'x' }), 'web/package.json': scripts({ dev: 'x' }) }],
  ['python3 manage.py runserver 127.0.0.1:$PORT', { 'manage.py': '', 'package.json': scripts({ dev: 'webpack' }) }],
  ['python3 -m flask --app app run --port $PORT', { 'app/__init__.py': 'app = Flask(__name__)' }],
  ['python3 -m uvicorn main:api --port $PORT', { 'main.py': 'api = FastAPI()' }],
  ['go run ./cmd/shop', { 'go.mod': 'module a', 'cmd/shop/main.go': 'package main\nimport "net/http"' }],
  ['bin/rails server --port $PORT', { 'bin/rails': 'ruby', 'package.json': scripts({ dev: 'esbuild' }) }],
  ['./serve', { Procfile: 'worker: x\nweb: ./serve\n' }],
])('detects %s', (command, files) => expect(detected(files)).toEqual({ command }));

test('with no command, a page at the top or in a usual folder is shown', () => {
  expect(detected({ 'package.json': scripts({ test: 'x' }), 'index.html': '' })).toEqual({ page: 'index.html' });
  expect(detected({ 'public/index.html': '' })).toEqual({ page: 'public/index.html' });
  expect(detected({ 'go.mod': 'module a', 'main.go': 'package main', 'package.json': '{' })).toBeUndefined();
});

test("the person's command wins, and an empty one asks for the page", () => {
  expect(detected(VITE, 'make serve')).toEqual({ command: 'make serve' });
  expect(detected(VITE, '')).toEqual({ page: 'index.html' });
});
