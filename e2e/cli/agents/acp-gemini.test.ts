import { gemini } from './clis';
import { testContract } from './contract';

testContract({ ...gemini, agent: 'acp:gemini-2.5-pro', command: 'gemini --acp' });
