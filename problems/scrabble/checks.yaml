version: 1
program: scrabble

hints:
  - matches: '(?s)(wins|Tie)!.*(wins|Tie)!'
    say: Print only the one result that applies.

checks:
  - name: the source exists
    id: exists
    points: 0
    hint: Call it scrabble.c, scrabble.py or the like.
    steps: [exists]

  - name: it compiles
    id: compiles
    needs: exists
    steps: [build]

  - name: asks for both words
    id: prompts
    needs: compiles
    hint: Each prompt ends with a colon and one blank, and no line break.
    steps:
      - run
      - {prompt: "Player 1: ", send: "one"}
      - prompt: "Player 2: "

  - name: player 1 wins with the higher score
    id: first_wins
    needs: prompts
    hint: Compare the words' points, not their lengths.
    steps:
      - run
      - {prompt: "Player 1: ", send: "quiz"}
      - {prompt: "Player 2: ", send: "listener"}
      - {expect: "Player 1 wins!", exit: 0}

  - name: player 2 wins with the higher score
    id: second_wins
    needs: prompts
    hint: Compare the words' points, not their lengths.
    steps:
      - run
      - {prompt: "Player 1: ", send: "stone"}
      - {prompt: "Player 2: ", send: "jam"}
      - {expect: "Player 2 wins!", exit: 0}

  - name: equal scores are a tie
    id: tie
    needs: prompts
    hint: There are three outcomes, not two.
    steps:
      - run
      - {prompt: "Player 1: ", send: "code"}
      - {prompt: "Player 2: ", send: "akt"}
      - {expect: "Tie!", exit: 0}

  - name: capitals are worth as much as small letters
    id: capitals
    needs: prompts
    hint: Bring each letter to one case before you look up its points.
    steps:
      - run
      - {prompt: "Player 1: ", send: "JUDGE"}
      - {prompt: "Player 2: ", send: "judge"}
      - {expect: "Tie!", exit: 0}
      - run
      - {prompt: "Player 1: ", send: "box"}
      - {prompt: "Player 2: ", send: "ZEBRA"}
      - {expect: "Player 2 wins!", exit: 0}

  - name: digits and punctuation are worth nothing
    id: others
    needs: prompts
    hint: Look up only letters. In ASCII, @ [ ` and { lie right beside them.
    steps:
      - run
      - {prompt: "Player 1: ", send: "why?!"}
      - {prompt: "Player 2: ", send: "@[why`{42"}
      - {expect: "Tie!", exit: 0}

  - name: a word may hold blanks
    id: blanks
    needs: prompts
    hint: Read a whole line, not one token.
    steps:
      - run
      - {prompt: "Player 1: ", send: "a quiz"}
      - {prompt: "Player 2: ", send: "jam"}
      - {expect: "Player 1 wins!", exit: 0}

  - name: a word may be empty
    id: empty
    needs: prompts
    hint: An empty line is a word of 0 points; do not ask again.
    steps:
      - run
      - {prompt: "Player 1: ", send: ""}
      - {prompt: "Player 2: ", send: "a"}
      - {expect: "Player 2 wins!", exit: 0}

  - name: every letter has its points
    id: values
    needs: prompts
    points: 2
    hint: Compare your table with the statement, letter by letter.
    steps:
      - run
      - {prompt: "Player 1: ", send: "eiilllnnnnooooorrrrrrsssssssttttttttuuuuuuuuu"}
      - {prompt: "Player 2: ", send: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
      - {expect: "Tie!", exit: 0}
      - run
      - {prompt: "Player 1: ", send: "dggbbbccccmmmmmpppppp"}
      - {prompt: "Player 2: ", send: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
      - {expect: "Tie!", exit: 0}
      - run
      - {prompt: "Player 1: ", send: "fhhvvvwwwwyyyyykkkkkk"}
      - {prompt: "Player 2: ", send: "kkkkkkkkkkkkkkkkkk"}
      - {expect: "Tie!", exit: 0}
      - run
      - {prompt: "Player 1: ", send: "jxxqqqzzzz"}
      - {prompt: "Player 2: ", send: "kkkkkkkkkkkkkkkkkkaaaa"}
      - {expect: "Tie!", exit: 0}

  - name: long words are scored in full
    id: long
    needs: prompts
    hidden: true
    hint: A word may have 1000 characters, and its score does not fit in a byte.
    steps:
      - case: secret/14-score-256
      - case: secret/17-last-character-second
      - case: secret/18-highest-score-tie
