// A small app to preview. It takes no notice of PORT and prints nothing, so its port can only be found by looking.
import { root } from './world';

export const shop = (port: number) => ({
  Procfile: 'web: node shop.cjs\n',
  Makefile: 'test:\n\t@true\n',
  'title.txt': 'Old shop',
  'shop.cjs': `const { readFileSync, writeFileSync } = require('node:fs');
const title = readFileSync('title.txt', 'utf8').trim();
writeFileSync('visited', '');
const server = require('node:http').createServer((request, response) => {
  if (request.method === 'POST') return request.pipe(response);
  response.setHeader('content-type', 'text/html');
  if (request.url === '/outside') return response.end(String(require('node:fs').existsSync('/proc/' + process.env.TEST_PID)));
  response.end('<title>Shop</title><h1>' + title + '</h1><p id="live"></p><script>' +
    'const socket = new WebSocket("ws://" + location.host); socket.onopen = () => socket.send("live");' +
    'socket.onmessage = ({ data }) => { live.textContent = data; };</script>');
}).listen(${port}, 'localhost');
const { WebSocketServer } = require(${JSON.stringify(`${root}/node_modules/ws`)});
new WebSocketServer({ server }).on('connection', (socket) => socket.on('message', (text) => socket.send(text + ' from ' + title)));
`,
});
