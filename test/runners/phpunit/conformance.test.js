import { describe } from 'vitest';
import { conformance, replace } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';

const [source, tests] = ['src/Shop.php', 'tests/ShopTest.php'];
const method = (head, body) => replace('    }\n}', `    }\n\n    public ${head}\n    {\n        ${body};\n    }\n}`);

describe.runIf(needs('phpunit') && needs('composer'))('PHPUnit', () =>
  conformance({
    name: 'phpunit',
    source,
    tests,
    red: { [tests]: method('function testDoubles(): void', '$this->assertSame(42, Shop::twice(21))') },
    green: { [source]: method('static function twice(int $amount): int', 'return $amount * 2') },
    skip: { [tests]: replace('$this->', "$this->markTestSkipped('later');\n        $this->") },
    hides: false,
  }),
);
