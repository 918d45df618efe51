export async function unparsable(_r: string, _p: string[], _e: object): Promise<{ path: string; message: string }[]> {
  return [];
}
