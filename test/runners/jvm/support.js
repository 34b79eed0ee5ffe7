import path from 'node:path';
import { replace } from '../../support/conformance.js';
import { TOOLS } from '../../support/toolchains.js';

const source = 'src/main/java/shop/Fees.java';
const tests = 'src/test/java/shop/FeesTest.java';
const member = (text) => replace('    }\n}', `    }\n\n${text}\n}`);

export const GRADLE_PATH = [path.join(TOOLS, 'gradle/bin'), process.env.PATH].join(path.delimiter);

/** The edits of the conformance suite, for either build tool. */
export const JAVA_EDITS = {
  source,
  tests,
  red: { [tests]: member('    @Test\n    void doubles() {\n        assertEquals(8, Fees.twice(4));\n    }') },
  green: { [source]: member('    public static int twice(int amount) {\n        return amount * 2;\n    }') },
  skip: { [tests]: replace('@Test', '@Test\n    @org.junit.jupiter.api.Disabled') },
};
