import { objectIn, type Json } from '../../system/json.ts';
import { takeVersions, type Versioning } from '../own-version.ts';
import { manifest, readToml } from './manifest.ts';

export const versioning: Versioning = {
  files: manifest.name,
  valid: /^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[a-z][a-z\d]*(\.[1-9]\d*)?)?$/,
  // A doc comment may hold a test.
  comments: { files: /\.rs$/, pattern: /^[ \t]*\/\/(?![/!]).*/gm },
  split(texts) {
    const rest = new Map([...texts].map(([file, text]) => [file, readToml(text)]));
    const documents = [...rest.values()];
    if (!documents.every((document) => document !== undefined)) return undefined;
    return { versions: takeVersions(documents.flatMap(ownPackagesIn)), rest };
  },
};

/** The package itself, those that it takes from a folder, and those that a lockfile has from no registry. */
function ownPackagesIn(document: Json): unknown[] {
  const { package: described, workspace, target } = document;
  if (Array.isArray(described)) return described.filter((locked) => objectIn(locked)['source'] === undefined);
  const dependencies = [document, workspace, ...Object.values(objectIn(target))]
    .flatMap((section) => Object.entries(objectIn(section)))
    .flatMap(([name, table]) => (name.endsWith('dependencies') ? Object.values(objectIn(table)) : []));
  return [described, objectIn(workspace)['package'], ...dependencies.filter((one) => objectIn(one)['path'])];
}
