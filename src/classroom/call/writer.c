/* Writes a returned value as JSON. It is compiled apart from the student's code, as C or C++, so that
   neither's names or headers disturb the other. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *file;

/* Which call to make. */
int judge_choice(int count, char **arguments) {
    if (count != 3 || arguments[1][0] != '#') {
        fputs("this program has no main function\n", stderr);
        exit(1);
    }
    return atoi(arguments[2]);
}

void judge_mark(const char *text) {
    if (!file) file = fopen(".judge-returned", "w");
    fputs(text, file);
}

void judge_whole(long long value) {
    judge_mark("");
    fprintf(file, "%lld", value);
}

void judge_natural(unsigned long long value) {
    judge_mark("");
    fprintf(file, "%llu", value);
}

static void write_real(double value, int digits) {
    judge_mark("");
    fprintf(file, isfinite(value) ? "%.*e" : "\"%.*e\"", digits - 1, value);
}

void judge_real(double value) { write_real(value, 17); }

/* Only so many digits of a float mean anything. */
void judge_float(float value) { write_real(value, 7); }

void judge_truth(int value) { judge_mark(value ? "true" : "false"); }

void judge_text(const char *text) {
    judge_mark(text ? "\"" : "null");
    if (!text) return;
    for (; *text; text++) {
        int is_special = (unsigned char) *text < ' ' || *text == '"' || *text == '\\';
        fprintf(file, is_special ? "\\u%04x" : "%c", *text);
    }
    judge_mark("\"");
}

void judge_character(char value) {
    char text[2] = {value, '\0'};
    judge_text(text);
}
