/* An output validator that takes the default one's flags, and differs from it in two ways.
 * Under `lines`, all white space must agree but that at the end of a line or of the text.
 * Under `words_of_lines`, only line ends must; under `words_of_filled_lines`, not those of empty lines.
 * Under a tolerance, two integers must still be equal. */

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAILED = 1, ACCEPTED = 42, WRONG_ANSWER = 43 };
enum kind { TEXT, INTEGER, REAL };

struct text { char *bytes; size_t length, room; };

static int by_lines, by_words, skips_empty_lines, space_sensitive, case_sensitive;
static double tolerance = -1;

static void push(struct text *text, int byte) {
    if (text->length + 2 > text->room) {
        text->room = text->room * 2 + 64;
        text->bytes = realloc(text->bytes, text->room);
        if (!text->bytes) exit(FAILED);
    }
    text->bytes[text->length++] = (char)byte;
    text->bytes[text->length] = 0;
}

/* Reads the next token, and as much of the white space before it as matters. */
static void next(FILE *file, struct text *gap, struct text *token) {
    int byte;
    int is_first = !token->bytes;
    gap->length = token->length = 0;
    while (isspace(byte = getc(file))) {
        while (by_lines && byte == '\n' && gap->length && gap->bytes[gap->length - 1] != '\n')
            gap->length--;
        int is_empty_line = is_first || gap->length;
        int ends_line = by_words && byte == '\n' && !(skips_empty_lines && is_empty_line);
        if (by_lines || space_sensitive || ends_line) push(gap, byte);
    }
    if ((by_lines || by_words) && byte == EOF) gap->length = 0;
    for (; byte != EOF && !isspace(byte); byte = getc(file))
        push(token, case_sensitive ? byte : tolower(byte));
    ungetc(byte, file);
}

static int equal(const struct text *a, const struct text *b) {
    return a->length == b->length && (!a->length || !memcmp(a->bytes, b->bytes, a->length));
}

static enum kind kind_of(const struct text *token, double *value) {
    char *end;
    if (!token->length || strspn(token->bytes, "+-.0123456789eE") < token->length) return TEXT;
    *value = strtod(token->bytes, &end);
    return *end ? TEXT : strpbrk(token->bytes, ".eE") ? REAL : INTEGER;
}

static const char *digits(const struct text *integer) {
    return integer->bytes + strspn(integer->bytes, "+-0");
}

static int close_enough(const struct text *expected, const struct text *actual) {
    double x = 0, y = 0;
    enum kind first = kind_of(expected, &x), second = kind_of(actual, &y);
    if (tolerance < 0 || first == TEXT || second == TEXT) return 0;
    if (first == INTEGER && second == INTEGER)
        return x == y && !strcmp(digits(expected), digits(actual));
    double allowed = tolerance * (fabs(x) > 1 ? fabs(x) : 1);
    double rounding = 2 * DBL_EPSILON * (fabs(x) > fabs(y) ? fabs(x) : fabs(y));
    if (rounding > allowed / 100) rounding = allowed / 100;
    return isfinite(x) && isfinite(y) && fabs(x - y) <= allowed + rounding;
}

static int reject(const char *feedback, long number, const char *what) {
    char path[4096];
    snprintf(path, sizeof path, "%s/judgemessage.txt", feedback);
    FILE *message = fopen(path, "w");
    if (message) fprintf(message, "%s %ld differs\n", what, number);
    return WRONG_ANSWER;
}

int main(int count, char **words) {
    FILE *answer = count > 3 ? fopen(words[2], "rb") : NULL;
    if (!answer) return FAILED;
    for (int i = 4; i < count; i++) {
        by_lines |= !strcmp(words[i], "lines");
        skips_empty_lines |= !strcmp(words[i], "words_of_filled_lines");
        by_words |= skips_empty_lines || !strcmp(words[i], "words_of_lines");
        space_sensitive |= !strcmp(words[i], "space_change_sensitive");
        case_sensitive |= !strcmp(words[i], "case_sensitive");
        if (!strcmp(words[i - 1], "float_tolerance")) tolerance = atof(words[i]);
    }
    static struct text gaps[2], tokens[2];
    for (long number = 1;; number++) {
        next(answer, &gaps[0], &tokens[0]);
        next(stdin, &gaps[1], &tokens[1]);
        if (!equal(&tokens[0], &tokens[1]) && !close_enough(&tokens[0], &tokens[1]))
            return reject(words[3], number, "token");
        if (!equal(&gaps[0], &gaps[1])) return reject(words[3], number, "the space before token");
        if (!tokens[0].length) return ACCEPTED;
    }
}
