const MODULUS = 2_147_483_647;

/** A Lehmer generator. It fixes what is chosen, though not how far the engine has come by then. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
    // The first number from a small seed is small too.
    this.below(1);
  }

  below(limit: number): number {
    this.state = (this.state * 48_271) % MODULUS;
    return Math.floor((this.state / MODULUS) * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  /** Dice of their own for someone who throws at their own pace. */
  split(): Dice {
    return new Dice(1 + this.below(MODULUS - 2 ** 16));
  }
}
