import { describe } from 'vitest';
import { conformance, replace } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';

const file = 'src/lib.rs';

describe.runIf(needs('cargo'))('Cargo', () =>
  conformance({
    name: 'cargo',
    source: file,
    tests: file,
    red: {
      [file]: replace(
        '    }\n}',
        '    }\n\n    #[test]\n    fn doubles() {\n        assert_eq!(double(4), 8);\n    }\n}',
      ),
    },
    green: {
      [file]: replace('#[cfg(test)]', 'pub fn double(amount: u32) -> u32 {\n    amount * 2\n}\n\n#[cfg(test)]'),
    },
    skip: { [file]: replace('#[test]', '#[test]\n    #[ignore]') },
  }),
);
