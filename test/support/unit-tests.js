import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import ts from 'typescript';

const TESTS = path.resolve(import.meta.dirname, '..');
const STARTS_PROGRAMS = ['execa', 'node:child_process'];

/** The test files that start no program, by themselves or through a helper: so no git, no runner and no built tdd. */
export function unitTests() {
  const files = globSync('**/*.test.js', { cwd: TESTS, absolute: true });
  return files.filter((file) => !startsPrograms(file) && !mocksModules(file));
}

/** A mock takes effect only on modules that are not loaded yet, so such a file cannot share a process. */
function mocksModules(testFile) {
  return /^vi\.mock\('[^']*\/src\//m.test(fs.readFileSync(testFile, 'utf8'));
}

function startsPrograms(testFile) {
  const files = new Set([testFile]);
  for (const file of files) {
    for (const { fileName: name } of ts.preProcessFile(fs.readFileSync(file, 'utf8')).importedFiles) {
      if (STARTS_PROGRAMS.includes(name)) return true;
      const target = path.resolve(path.dirname(file), name);
      const isHelper = name.startsWith('.') && target.startsWith(TESTS) && fs.existsSync(target);
      if (isHelper) files.add(target);
    }
  }
  return false;
}
