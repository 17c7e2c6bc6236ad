#undef int
/* A call that does not fit the function must not compile. */
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#pragma GCC diagnostic error "-Wint-conversion"

int judge_choice(int, char **);
void judge_whole(long long);
void judge_natural(unsigned long long);
void judge_real(double);
void judge_float(float);
void judge_truth(int);
void judge_text(const char *);
void judge_character(char);

#define JUDGE_REPORT(value) _Generic(value, \
    _Bool: judge_truth, char: judge_character, char *: judge_text, const char *: judge_text, \
    float: judge_float, double: judge_real, long double: judge_real, \
    unsigned long: judge_natural, unsigned long long: judge_natural, default: judge_whole)(value)

int main(int judge_count, char **judge_arguments) {
    switch (judge_choice(judge_count, judge_arguments)) {
        /* cases */
    }
    return 0;
}
