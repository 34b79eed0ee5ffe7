import { belongsToTests } from '../../model/paths.ts';
import type { Manifest } from '../types.ts';
import { type CmakeCommand, commandsIn, transplant } from './commands.ts';

const REGISTERS = /^(add_test|\w+_(discover|add)_tests)$/;
const TUNES = /^set_(tests_properties|property)$/;
/** These turn `assert` off. */
const SILENCES = /(?<!U)NDEBUG|^CMAKE_BUILD_TYPE$/;
const WIRES_TARGET = /^target_(link_libraries|include_directories)$/;
const WIRES_ALL = /^(find_package|include_directories|link_libraries)$/;

/** A script says both how the source is built and how the tests are run. A cross-run takes one from each side. */
export const manifest: Manifest = {
  name: /^CMakeLists\.txt$/,
  namesSource: true,
  restoreHarness: (path, earlier, later) =>
    belongsToTests(path) ? withWiring(earlier, later) : withTests(later, earlier),
};

/** A script outside the test folders, where the tests that both versions register are run as `donor` runs them. */
function withTests(script: string, donor: string): string {
  const given = commandsIn(donor);
  const shared = sharedSubjects(commandsIn(script), given, REGISTERS);
  const definesTest = ({ name, args }: CmakeCommand): boolean =>
    (REGISTERS.test(name) || (TUNES.test(name) && (name !== 'set_property' || args[0] === 'TEST'))) &&
    args.some((word) => shared.has(word));
  return transplant(script, given, {
    anchor: REGISTERS,
    argumentsOf(own, other) {
      if (!own) return other && shared.has(other.subject) && definesTest(other) ? other.args : undefined;
      const isNew = REGISTERS.test(own.name) && !shared.has(own.subject);
      return (definesTest(own) && !isNew) || own.args.some((word) => SILENCES.test(word)) ? other?.args : own.args;
    },
  });
}

/** A script in a test folder, whose programs are built from the source files and libraries that `donor` names. */
function withWiring(script: string, donor: string): string {
  const [all, given] = [commandsIn(script), commandsIn(donor)];
  const shared = sharedSubjects(all, given, /^add_(executable|library)$/);
  const isSourceOnly = ({ args }: CmakeCommand): boolean =>
    args.slice(1).every((word) => isSource(word) || /^[A-Z]+$/.test(word));
  const fakes = new Set(
    [...all, ...given].filter((one) => one.name === 'add_library' && !isSourceOnly(one)).map(({ subject }) => subject),
  );
  const isWiring = (command: CmakeCommand): boolean => {
    const { name, subject, args } = command;
    if (WIRES_TARGET.test(name)) return shared.has(subject) && !args.slice(1).some((word) => fakes.has(word));
    return (
      WIRES_ALL.test(name) ||
      (isSourceOnly(command) && (name === 'add_library' || (name === 'target_sources' && shared.has(subject))))
    );
  };
  return transplant(script, given, {
    anchor: /^add_(executable|library)$/,
    argumentsOf(own, other) {
      if (!own) return other && isWiring(other) ? other.args : undefined;
      // What a new test brings with it stays.
      if (!other) return isWiring(own) && own.name.startsWith('target_') ? undefined : own.args;
      if (isWiring(own) && isWiring(other)) return other.args;
      const [had, has] = [own, other].map(({ args }) => args.filter(isSource).join(' '));
      if (had === has || REGISTERS.test(own.name)) return own.args;
      return [...own.args.filter((word) => !isSource(word)), ...other.args.filter(isSource)];
    },
  });
}

function sharedSubjects(some: readonly CmakeCommand[], others: readonly CmakeCommand[], names: RegExp): Set<string> {
  const subjectsOf = (commands: readonly CmakeCommand[]): string[] =>
    commands.filter(({ name }) => names.test(name)).map(({ subject }) => subject);
  return new Set(subjectsOf(some).filter((subject) => subjectsOf(others).includes(subject)));
}

/** It names a file of code outside the test folders. */
function isSource(word: string): boolean {
  const [, file] =
    /^"?(?:(?:\$\{\w+\}\/)?\.\.|\$\{(?!CMAKE_CURRENT)\w+\})\/(.*\.(?:c|cc|cpp|cxx|h|hh|hpp))"?$/.exec(word) ?? [];
  return file !== undefined && !belongsToTests(file);
}
