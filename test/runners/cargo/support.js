export const crate = (name, more = '') => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;

export const test = (name, body) => `#[test]\nfn ${name}() {\n    ${body}\n}\n`;
