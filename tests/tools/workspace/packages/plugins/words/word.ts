enum Word {
  Chosen = "first",
}

export const word: string = Word.Chosen;
