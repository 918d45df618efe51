// How a project's app is started, from its files alone.
import which from 'which';
import { PythonEnvironment } from '../projects/checks/python/environment';
import type { Environment } from '../system/environment';
import { quoted } from '../system/quoting';
import { distinct, type Folder, namesIn, tableOf } from '../workspace/setup/folder';
import { nodeManager, workspaceMembers } from '../workspace/setup/node';
import { packagesOf } from '../workspace/setup/packages';
import { runIn } from '../workspace/setup/shell';

/** `page` leads from the project's folder to an `index.html`. */
export type App = { command: string; page?: undefined } | { page: string; command?: undefined };

const SCRIPTS = ['dev', 'start', 'serve', 'develop', 'preview'];
/** A script that is only one of these serves nothing. */
const NO_SERVER = /^(tsc|tsup|jest|vitest|sass|tailwindcss|electron|echo)\b[^&;|]*$/;
const FRONT = /(^|\/)(web|frontend|client|app|site|website|ui|www)$/;
const PAGE_FOLDERS = ['public', 'site', 'www', 'web', 'app', 'static', 'src', 'docs', 'dist', 'build'];
const PYTHON_FILES = [
  'app',
  'main',
  'server',
  'wsgi',
  'streamlit_app',
  'app/main',
  'app/__init__',
  'src/app',
  'src/main',
];
const GO_SERVER = /"net\/http"|gin-gonic|labstack\/echo|gofiber|go-chi/;

/** A file that only one kind of project has, what it has to say, and the command for that kind. */
const KINDS: [file: string, sign: RegExp, command: string][] = [
  ['bin/rails', /./, 'bin/rails server --port $PORT'],
  ['artisan', /./, 'php artisan serve --port $PORT'],
  ['mix.exs', /:phoenix\b/, 'mix phx.server'],
  ['Cargo.toml', /^(axum|actix-web|rocket|warp|poem|tiny_http)\b/m, 'cargo run'],
  ['deno.json', /"dev"\s*:/, 'deno task dev'],
  ['deno.json', /"start"\s*:/, 'deno task start'],
  ['hugo.toml', /./, 'hugo server --port $PORT'],
  ['Gemfile', /jekyll|github-pages/, 'bundle exec jekyll serve --port $PORT'],
  ['config.ru', /./, 'bundle exec rackup --port $PORT'],
  ['pom.xml', /spring-boot/, 'SERVER_PORT=$PORT mvn spring-boot:run'],
  ['public/index.php', /./, 'php -S 127.0.0.1:$PORT -t public'],
  ['index.php', /./, 'php -S 127.0.0.1:$PORT'],
];

/** `chosen` is the person's own command. An empty one asks for a plain page. */
export function detectApp(project: Folder, chosen?: string): App | undefined {
  if (chosen) return { command: chosen };
  const pageIn = (ways: string[]): App | undefined => {
    const way = ways.find((each) => project.child(each).has('index.html'));
    return way ? { page: project.wayTo(project.child(`${way}/index.html`)) } : undefined;
  };
  const commandIn = (folders: Folder[]): App | undefined => {
    for (const folder of chosen === undefined ? folders : []) {
      const command = commandFor(folder);
      if (command) return { command: runIn(project, folder, [command]) };
    }
    return undefined;
  };
  return commandIn([project]) ?? pageIn(['.']) ?? commandIn(partsOf(project)) ?? pageIn(PAGE_FOLDERS);
}

/** It is started by a package manager that is not installed, as on a computer with no Node. */
export function lacksManager(app: App | undefined, env: Environment): boolean {
  const manager = /\b(npm|pnpm|yarn|bun) run /.exec(app?.command ?? '')?.[1];
  return manager !== undefined && !which.sync(manager, { path: env.PATH, nothrow: true });
}

/** Those that are named like the part that people see come first. */
function partsOf(project: Folder): Folder[] {
  const named = namesIn(project.path, 300, 'folders').flatMap((name) => (FRONT.test(name) ? project.child(name) : []));
  return distinct([...named, ...workspaceMembers(project), ...packagesOf(project)])
    .filter(({ way }) => way.startsWith(project.places.prefix) && way !== '.')
    .sort((a, b) => Number(FRONT.test(b.way)) - Number(FRONT.test(a.way)));
}

/** A framework's package.json often builds only its scripts and styles, so the framework is asked first. */
function commandFor(folder: Folder): string | undefined {
  return (
    pythonCommand(folder) ??
    (folder.has('bin/rails', 'artisan', 'mix.exs') ? undefined : scriptCommand(folder)) ??
    goCommand(folder) ??
    KINDS.find(([file, sign]) => sign.test(folder.text(file)))?.[2] ??
    /^web:[ \t]*(\S.*)/m.exec(folder.text('Procfile'))?.[1] ??
    (/\.listen\(/.test(folder.text('server.js')) ? 'node server.js' : undefined)
  );
}

function scriptCommand(folder: Folder): string | undefined {
  const scripts = tableOf(folder.json('package.json'), 'scripts');
  const name = SCRIPTS.find((each) => typeof scripts[each] === 'string' && !NO_SERVER.test(scripts[each]));
  if (!name) return undefined;
  const steps = name === 'preview' && scripts.build ? ['build', name] : [name];
  return steps.map((step) => `${nodeManager(folder)} run ${step}`).join(' && ');
}

function pythonCommand(folder: Folder): string | undefined {
  const python = (needed: string): string => new PythonEnvironment(folder).python(needed);
  if (folder.has('manage.py')) return `${python('django')} manage.py runserver 127.0.0.1:$PORT`;
  for (const name of PYTHON_FILES) {
    const [text, module] = [folder.text(`${name}.py`), name.replace('/__init__', '').replace('/', '.')];
    const fastApi = /^(\w+)\b.*=\s*FastAPI\(/m.exec(text)?.[1];
    if (fastApi) return `${python('uvicorn')} -m uvicorn ${module}:${fastApi} --port $PORT`;
    if (/\bFlask\(/.test(text)) return `${python('flask')} -m flask --app ${module} run --port $PORT`;
    if (/^import streamlit\b/m.test(text))
      return `${python('streamlit')} -m streamlit run ${name}.py --server.port $PORT --server.headless true`;
    if (/^(from|import) (http\.server|wsgiref|bottle|aiohttp|tornado|gradio|dash)\b/m.test(text))
      return `${python('')} ${name}.py`;
  }
  const isOnlyDocs = folder.has('mkdocs.yml') && !folder.has('package.json', 'go.mod', 'Cargo.toml');
  return isOnlyDocs ? `${python('mkdocs')} -m mkdocs serve --dev-addr 127.0.0.1:$PORT` : undefined;
}

function goCommand(folder: Folder): string | undefined {
  if (!folder.has('go.mod')) return undefined;
  const ways = ['.', ...namesIn(folder.child('cmd').path, 50, 'folders').map((name) => `./cmd/${name}`)];
  const programs = ways.filter((way) => /^package main\b/m.test(folder.text(`${way}/main.go`)));
  const way =
    programs.find((each) => GO_SERVER.test(folder.text(`${each}/main.go`))) ??
    programs.find((each) => GO_SERVER.test(folder.text('go.mod')) || /(server|web|api)$/.test(each));
  return way && `go run ${quoted(way)}`;
}
