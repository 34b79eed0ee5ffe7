/** Numbers from 0 up to 1, the same ones for the same seed. It is the Park-Miller generator. */
export function seededRandom(seed: number): () => number {
  const MODULUS = 2 ** 31 - 1;
  let state = 1_234_567 + seed;
  return () => (state = (state * 48_271) % MODULUS) / MODULUS;
}
