// The annotations of JUnit, kotlin.test and their kin, by what they mean.

export const TEST = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$/;
export const MARKER = /^(Disabled|Ignored?)$/;
export const HOOK = /^((Before|After)\w*|(Class)?Rule|RegisterExtension|Parameters|DataPoints?)$/;
/** These say nothing of what a test asks. */
export const LABEL = /^(Disabled\w*|Enabled\w+|Ignored?|Nested|Tag|Order|Category)$/;
