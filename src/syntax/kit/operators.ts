// What a mutant puts in place of each operator that most languages spell alike.

export const ARITHMETIC = { '+': ['-'], '-': ['+'], '*': ['/'], '/': ['*'], '%': ['*'] };
export const ASSIGNMENT = { '+=': ['-='], '-=': ['+='], '*=': ['/='], '/=': ['*='] };
export const LOGIC = { '&&': ['||'], '||': ['&&'] };
export const EQUALITY = {
  '<': ['<=', '>='],
  '<=': ['<', '>'],
  '>': ['>=', '<='],
  '>=': ['>', '<'],
  '==': ['!='],
  '!=': ['=='],
};
