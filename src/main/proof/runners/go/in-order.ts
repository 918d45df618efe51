/** Packages run side by side and their events mix, but `go test` prints one after another, as they began. */
export class InOrder {
  private readonly waiting = new Map<string, { text: string; hasEnded: boolean }>();

  constructor(private readonly print: (text: string) => void) {}

  add(name: string, text: string, hasEnded: boolean): void {
    this.waiting.set(name, { text: (this.waiting.get(name)?.text ?? '') + text, hasEnded });
    for (const [first, held] of this.waiting) {
      if (held.text) this.print(held.text);
      held.text = '';
      if (!held.hasEnded) return;
      this.waiting.delete(first);
    }
  }

  end(): void {
    for (const { text } of this.waiting.values()) this.print(text);
  }
}
