import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'smol-toml';
import { objectIn } from '../../system/json.ts';
import type { Manifest } from '../types.ts';
import { readToml } from './project/toml.ts';

const INI_SECTION = /^\[(?:tool:)?pytest\].*(?:\r?\n(?!\[).*)*/m;

/** These list each package as a `[[package]]`. */
export const LOCKFILE = /^(?:uv|poetry|pdm)\.lock$/;

export const manifest: Manifest = {
  name: /^(?:pyproject\.toml|setup\.cfg|tox\.ini|(?:tox|uv|poetry|pdm|hatch)\.toml|environment\.ya?ml|\.python-version|(?:uv|poetry|pdm)\.lock|Pipfile(?:\.lock)?|[\w.-]*requirements[\w.-]*\.(?:txt|in))$/,

  restoreHarness(path, earlier, later) {
    if (/\.(?:cfg|ini)$/.test(path)) {
      const [before = '', after = ''] = [earlier, later].map((text) => INI_SECTION.exec(text)?.[0].trim());
      return before === after ? later : `${later.replace(INI_SECTION, '')}\n${before}\n`;
    }
    if (!path.endsWith('pyproject.toml')) return later;
    const [before, after] = [readToml(earlier), readToml(later)];
    const { pytest: wanted } = objectIn(before?.['tool']);
    const { pytest: present, ...others } = objectIn(after?.['tool']);
    if (!before || !after || isDeepStrictEqual(wanted, present)) return later;
    return stringify({ ...after, tool: wanted === undefined ? others : { ...others, pytest: wanted } });
  },
};
