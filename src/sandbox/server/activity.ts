/**
 * Tells a wait that cannot end from one that is only slow. A pending pod may yet get a node from something
 * that Terraform is still creating, so the sandbox gives up on it only when nothing else has happened for a while.
 */
export class Activity {
  private last = Date.now();
  private underWay = 0;

  constructor(private readonly quietSeconds: number) {}

  record(): void {
    this.last = Date.now();
  }

  /** On a busy machine, one step can take longer than the quiet time. */
  async during<Result>(step: Promise<Result>): Promise<Result> {
    this.underWay++;
    try {
      return await step;
    } finally {
      this.underWay--;
      this.record();
    }
  }

  get isQuiet(): boolean {
    return this.underWay === 0 && Date.now() - this.last > this.quietSeconds * 1000;
  }
}
