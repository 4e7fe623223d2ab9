/**
 * Tells a wait that cannot end from one that is only slow. A pending pod may yet get a node from something
 * that Terraform is still creating, so the sandbox gives up on it only when nothing else has happened for a while.
 */
export class Activity {
  private last = Date.now();

  constructor(private readonly quietSeconds: number) {}

  record(): void {
    this.last = Date.now();
  }

  get isQuiet(): boolean {
    return Date.now() - this.last > this.quietSeconds * 1000;
  }
}
