/* Compiled with the program, as C or C++. Optimising it would only lengthen the build. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("O0")
#endif

#include "cs50.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#undef get_string

/* A program's own definition takes the place of one of these. */
#define REPLACEABLE __attribute__((weak))

struct line {
    struct line *earlier;
    char *text;
};

static struct line *latest;

__attribute__((destructor)) static void free_lines(void) {
    while (latest) {
        struct line *line = latest;
        latest = line->earlier;
        free(line->text);
        free(line);
    }
}

/* As in the library itself, so that stdout and stderr come out in the order of the calls. */
__attribute__((constructor)) static void unbuffer_stdout(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
}

static char *ask(const char *format, va_list values) {
    size_t length = 0, room = 0;
    int key;
    struct line *line = (struct line *) calloc(1, sizeof *line);
    if (!line) return NULL;
    line->earlier = latest;
    latest = line;
    if (format) {
        va_list copy;
        __builtin_va_copy(copy, values);
        vprintf(format, copy);
        va_end(copy);
    }
    fflush(stdout);
    do {
        if (length == room) {
            char *larger = (char *) realloc(line->text, room = room * 2 + 16);
            if (!larger) return NULL;
            line->text = larger;
        }
        key = getchar();
        line->text[length++] = (char) key;
    } while (key != EOF && key != '\n' && key != '\r');
    line->text[length - 1] = '\0';
    if (key == '\r') {
        int next = getchar();
        if (next != '\n') ungetc(next, stdin);
    }
    return key == EOF && length == 1 ? NULL : line->text;
}

static bool consists_of(const char *text, const char *characters) {
    return *text && !text[strspn(text, characters)];
}

static long long ask_whole(const char *format, va_list values, long long largest) {
    char *text, *rest;
    while ((text = ask(format, values))) {
        long long number;
        errno = 0;
        number = strtoll(text, &rest, 10);
        if (consists_of(text, "+-0123456789") && !*rest && !errno && number >= -largest - 1
            && number < largest)
            return number;
    }
    return largest;
}

static double ask_real(const char *format, va_list values, double largest) {
    char *text, *rest;
    while ((text = ask(format, values))) {
        double number;
        errno = 0;
        number = strtod(text, &rest);
        if (consists_of(text, "+-.0123456789") && !*rest && !errno && number >= -largest
            && number < largest)
            return number;
    }
    return largest;
}

#define NUMBER_READER(type, name, reader, largest)     \
    REPLACEABLE type name(const char *format, ...) {   \
        type number;                                   \
        va_list values;                                \
        va_start(values, format);                      \
        number = (type) reader(format, values, largest); \
        va_end(values);                                \
        return number;                                 \
    }

NUMBER_READER(int, get_int, ask_whole, INT_MAX)
NUMBER_READER(long, get_long, ask_whole, LONG_MAX)
NUMBER_READER(long long, get_long_long, ask_whole, __LONG_LONG_MAX__)
NUMBER_READER(float, get_float, ask_real, FLT_MAX)
NUMBER_READER(double, get_double, ask_real, DBL_MAX)

REPLACEABLE char get_char(const char *format, ...) {
    char *text;
    va_list values;
    va_start(values, format);
    do text = ask(format, values);
    while (text && strlen(text) != 1);
    va_end(values);
    return text ? text[0] : CHAR_MAX;
}

REPLACEABLE char *get_string(va_list *given, const char *format, ...) {
    char *text;
    va_list values;
    va_start(values, format);
    text = given ? ask(format, *given) : ask(format, values);
    va_end(values);
    return text;
}
