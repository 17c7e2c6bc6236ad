/* The judge's stand-in for the input functions of the CS50 library. */
#ifndef CS50_H
#define CS50_H

#include <float.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#else
typedef char *string;
#endif

/* Each prints its prompt as printf would, and asks again until a line holds a value of its type.
   At the end of the input, it returns the type's largest value. */
char get_char(const char *format, ...) __attribute__((format(printf, 1, 2)));
double get_double(const char *format, ...) __attribute__((format(printf, 1, 2)));
float get_float(const char *format, ...) __attribute__((format(printf, 1, 2)));
int get_int(const char *format, ...) __attribute__((format(printf, 1, 2)));
long get_long(const char *format, ...) __attribute__((format(printf, 1, 2)));
long long get_long_long(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A line without its ending, or NULL at the end of the input. It is freed when the program exits.
   The first parameter is the library's own, so that a copy of its header fits this code too. */
char *get_string(va_list *values, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define get_string(...) get_string(NULL, __VA_ARGS__)

#ifdef __cplusplus
}
#endif

#endif
