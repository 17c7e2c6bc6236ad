#include <cs50.h>
#include <ctype.h>
#include <stdio.h>

int POINTS[] = {1, 3, 3, 2, 1, 4, 2, 4, 1, 8, 5, 1, 3, 1, 1, 3, 10, 1, 1, 1, 1, 4, 4, 8, 4, 10};

int score(string word)
{
    int total = 0;
    for (int i = 0; word[i]; i++)
        if (isalpha(word[i])) total += POINTS[toupper(word[i]) - 'A'];
    return total;
}

int main(void)
{
    int first = score(get_string("Player %d: ", 1));
    int second = score(get_string("Player 2: "));
    puts(first > second ? "Player 1 wins!" : first < second ? "Player 2 wins!" : "Tie!");
}
