// What the bundler and Vitest both provide.

interface ImportMeta {
  readonly env: { readonly BUILD_ID?: string };
  glob<T>(pattern: string | string[], options: { eager: true; import: string; query?: string }): Record<string, T>;
  glob<T>(pattern: string | string[], options: { import: string }): Record<string, () => Promise<T>>;
}

declare module '*?raw' {
  const text: string;
  export default text;
}
