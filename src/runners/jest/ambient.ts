const DECLARES_GLOBALS = /\bdeclare\s+(global|module)\b/;
const IS_MODULE = /^\s*(import|export)\b/m;

export const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;

/** Whether every other file sees the types of this TypeScript text, with no import. */
export function isAmbient(text: string): boolean {
  return DECLARES_GLOBALS.test(text) || !IS_MODULE.test(text);
}
