// The library's own programs, which the build copies.
import { join } from 'node:path';
import { appRoot } from '../paths';

export const SECCOMP_PROGRAM: string = join(appRoot, 'out', 'sandbox', process.arch, 'apply-seccomp');
export const JAVA_AGENT: string = join(appRoot, 'out', 'sandbox', 'srt-proxy-agent.jar');
