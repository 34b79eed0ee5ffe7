import { execa } from 'execa';

/** Tests drive the bundle, as users do. */
export default async function build() {
  await execa('tsdown', ['--no-clean'], { preferLocal: true, stdio: 'inherit' });
}
