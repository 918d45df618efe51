import type { ContractRouterClient, InferContractRouterInputs } from '@orpc/contract';
import * as groups from './groups';

/** Everything that the window can ask of the engine. A refusal's message is written for the person. */
export const contract = { ...groups };

export type Api = ContractRouterClient<typeof contract>;

/** What each procedure is given, by group and name. */
export type Inputs = InferContractRouterInputs<typeof contract>;
