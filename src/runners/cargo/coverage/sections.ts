const ELF = 0x464c457f;
const MACH_O = 0xfeedfacf;
const ARCHIVE = '!<arch>\n';

/** The sections of a 64-bit ELF or Mach-O file, or of the objects in an archive such as an rlib. */
export function sectionsOf(file: Buffer): { name: string; bytes: Buffer }[] {
  if (file.toString('latin1', 0, ARCHIVE.length) === ARCHIVE) return membersOf(file).flatMap(sectionsOf);
  const magic = file.length < 64 ? 0 : file.readUInt32LE(0);
  if (magic === ELF && file[4] === 2) return elfSections(file);
  return magic === MACH_O ? machSections(file) : [];
}

export function readSize(bytes: Buffer, at: number): number {
  return Number(bytes.readBigInt64LE(at));
}

function membersOf(archive: Buffer): Buffer[] {
  const members: Buffer[] = [];
  for (let at = ARCHIVE.length; at + 60 <= archive.length;) {
    const size = Number.parseInt(archive.toString('latin1', at + 48, at + 58), 10);
    // BSD puts a long name before the member's content.
    const nameSize = Number(/^#1\/(\d+)/.exec(archive.toString('latin1', at, at + 16))?.[1] ?? 0);
    members.push(archive.subarray(at + 60 + nameSize, at + 60 + size));
    at += 60 + size + (size % 2);
  }
  return members;
}

function elfSections(file: Buffer): ReturnType<typeof sectionsOf> {
  const header = (index: number): number => readSize(file, 0x28) + index * 64;
  const bytesOf = (index: number): Buffer => {
    const start = readSize(file, header(index) + 24);
    return file.subarray(start, start + readSize(file, header(index) + 32));
  };
  const names = bytesOf(file.readUInt16LE(0x3e));
  return Array.from({ length: file.readUInt16LE(0x3c) }, (_, index) => ({
    name: nameIn(names.subarray(file.readUInt32LE(header(index)))),
    bytes: bytesOf(index),
  }));
}

function machSections(file: Buffer): ReturnType<typeof sectionsOf> {
  const SEGMENT = 0x19;
  const sections: ReturnType<typeof sectionsOf> = [];
  for (let left = file.readUInt32LE(16), at = 32; left > 0; left--, at += file.readUInt32LE(at + 4)) {
    const count = file.readUInt32LE(at) === SEGMENT ? file.readUInt32LE(at + 64) : 0;
    for (let header = at + 72; header < at + 72 + count * 80; header += 80) {
      const start = file.readUInt32LE(header + 48);
      sections.push({
        name: nameIn(file.subarray(header, header + 16)),
        bytes: file.subarray(start, start + readSize(file, header + 40)),
      });
    }
  }
  return sections;
}

function nameIn(bytes: Buffer): string {
  return bytes.toString('latin1', 0, bytes.includes(0) ? bytes.indexOf(0) : bytes.length);
}
