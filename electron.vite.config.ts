import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { bundledHooks } from './scripts/bundled-hooks.mjs';

export default defineConfig({
  main: {
    plugins: [bundledHooks],
    build: {
      // All but the window's own process may run on plain Node.
      target: 'node20',
      // Parsing is the largest part of its start-up.
      minify: true,
      rollupOptions: {
        // One letter beyond ASCII makes V8 decode a whole file, and hold it at twice the size.
        output: { minify: { compress: true, mangle: true, codegen: { asciiOnly: true } } },
        input: {
          index: 'src/main/index.ts',
          cli: 'src/main/cli/index.ts',
          reaper: 'src/main/system/reaper-process.ts',
          'windows-wrapper': 'src/main/system/windows/wrapper-process.ts',
          'opencode-plugin': 'src/main/agents/opencode/plugin.ts',
          'scripted-agent': 'src/main/agents/scripted/process.ts',
          'pi-extension': 'src/main/agents/pi/extension.ts',
          'sandbox-host': 'src/main/system/sandbox/host-process.ts',
          'sandbox-tunnel': 'src/main/system/sandbox/tunnel-process.ts',
          'acp-bridge': 'src/main/agents/acp/bridge.ts',
          'claude-permission-hook': 'src/main/agents/claude/permission-hook.ts',
        },
      },
    },
  },
  // A sandboxed preload has to be CommonJS.
  preload: {
    build: {
      rollupOptions: {
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  // The bundles are read from disk, and the largest, Monaco, only on demand.
  renderer: {
    plugins: [react()],
    build: {
      minify: true,
      chunkSizeWarningLimit: 4000,
      // Libraries' directives for React's compiler and servers mean nothing here.
      rollupOptions: { onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning) },
    },
  },
});
