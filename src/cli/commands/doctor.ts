import { withRepository } from '../../git/with-repository.ts';
import { diagnose, renderDiagnosis } from '../../setup/doctor/doctor.ts';
import { toJson } from '../../system/terminal.ts';
import { defineCommand, FORMAT_FLAG, wantsJson } from '../command.ts';

export const command = defineCommand({
  summary: 'Say what is ready in this repository, and how to mend the rest',
  flags: FORMAT_FLAG,

  async run(_, flags) {
    const asJson = wantsJson(flags);
    const diagnosis = await withRepository(process.cwd(), diagnose);
    console.log(asJson ? toJson(diagnosis) : renderDiagnosis(diagnosis));
    return diagnosis.ready ? 0 : 1;
  },
});
