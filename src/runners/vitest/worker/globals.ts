// Tests may replace any of these.
const { ownKeys, getOwnPropertyDescriptor } = Reflect;
const { is } = Object;
const { env } = process;
const cwd = process.cwd.bind(process);

/** `Array`, `Array.prototype`, `Math` and the like. A global with a getter is one that Node has yet to load. */
const BUILT_IN = Object.entries(Object.getOwnPropertyDescriptors(globalThis))
  .filter(([name, { value }]) => /^[A-Z]/.test(name) && value === Object(value))
  .flatMap(([, { value }]) => [value as object, (value as { prototype?: object }).prototype])
  .filter((owner) => owner !== undefined);

type Properties = Map<PropertyKey, PropertyDescriptor>;

/**
 * Notes what one test file could leave for the next, outside its modules: globals, the built-in objects, the
 * environment and the working folder. Returns a function that says whether all of that is still the same.
 */
export function rememberGlobals(): () => boolean {
  const folder = cwd();
  const before = [globalThis, env, ...BUILT_IN].map((owner) => ({ owner, properties: propertiesOf(owner) }));
  return () =>
    cwd() === folder && process.env === env && before.every(({ owner, properties }) => holds(owner, properties));
}

function holds(owner: object, before: Properties): boolean {
  const now = propertiesOf(owner);
  if (now.size !== before.size) return false;
  return [...before].every(([key, earlier]) => {
    const later = now.get(key);
    // Node replaces the getter of a global with its value, on first use.
    const hasLoaded = earlier.get && later && !later.get;
    if (hasLoaded) return is(earlier.get?.call(owner), later.value);
    return later !== undefined && is(earlier.value, later.value) && earlier.get === later.get;
  });
}

function propertiesOf(owner: object): Properties {
  const keys = ownKeys(owner).filter((key) => !isVitests(owner, key));
  return new Map(keys.map((key) => [key, getOwnPropertyDescriptor(owner, key) ?? {}]));
}

/** What Vitest and Node keep there for themselves. */
function isVitests(owner: object, key: string | symbol): boolean {
  return typeof key === 'symbol' ? owner === globalThis : /^(__vitest|VITEST_)/.test(key);
}
