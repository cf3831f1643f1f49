// The repeatable numbers behind `random` and `numpy.random`: a counter, scrambled.

export class RandomStream {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  seed(seed: number): undefined {
    this.#state = seed;
  }

  /** From 0 up to below 1. */
  readonly uniform = (): number => {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    const once = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
    return ((twice ^ (twice >>> 15)) >>> 0) / 2 ** 32;
  };

  readonly normal = (): number =>
    Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
}
