/**
 * A dialect of `layeredProject`: each module is a crate, with inline tests, an integration test and a doc test. Its
 * code and its tests share a file, so the dialect remembers each half as it was last written.
 */
export function rustDialect() {
  const halves = new Map();
  const library = ({ name }, half) => {
    halves.set(name, { ...halves.get(name), ...half });
    return { [`crates/${name}/src/lib.rs`]: `${halves.get(name).code}\n${halves.get(name).tests}` };
  };
  return {
    base: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\nresolver = "2"\n',
    },
    sourceFile: (module) => ({
      [`crates/${module.name}/Cargo.toml`]: manifestOf(module),
      ...library(module, { code: codeOf(module) }),
    }),
    testFile: (module) => ({
      [`crates/${module.name}/tests/api.rs`]: `#[test]\nfn serves_other_crates() {\n    ${checkOf(module.tests[1])}\n}\n`,
      ...library(module, { tests: testsOf(module) }),
    }),
  };
}

function manifestOf({ name, functions }) {
  const crates = new Set(functions.flatMap(({ callee }) => callee?.module.name ?? []));
  const dependencies = [...crates].map((crate) => `${crate} = { path = "../${crate}" }\n`).join('');
  return `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n\n[dependencies]\n${dependencies}`;
}

function codeOf({ functions, tests }) {
  const bodies = functions.map(({ name, callee, factor, cases, named }) => {
    const sum = `x * ${factor} + ${callee ? `${callee.module.name}::${callee.name}(x % 50)` : 1}`;
    const guards = cases.map((limit) => `    if x >= ${limit} {\n        return x * ${factor} + ${limit};\n    }\n`);
    const rest = named ? `let total = ${sum};\n    total % 9973` : `(${sum}) % 9973`;
    return `pub fn ${name}(x: u32) -> u32 {\n${guards.join('')}    ${rest}\n}\n`;
  });
  return [`//! \`\`\`\n//! ${checkOf(tests[0])}\n//! \`\`\`\n`, ...bodies].join('\n');
}

function testsOf({ tests }) {
  const all = tests.map(
    (test) =>
      `\n    #[test]\n    fn ${test.subject.name}_of_${test.input}() {\n        ${checkOf(test, 'super')}\n    }\n`,
  );
  return `#[cfg(test)]\nmod tests {${all.join('')}}\n`;
}

function checkOf({ subject, input, expected }, from = subject.module.name) {
  return `assert_eq!(${from}::${subject.name}(${input}), ${expected});`;
}
