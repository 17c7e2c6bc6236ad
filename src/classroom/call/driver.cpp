#undef int
#include <string>
#include <vector>

int judge_choice(int, char **);
void judge_mark(const char *);
void judge_whole(long long);
void judge_natural(unsigned long long);
void judge_real(double);
void judge_float(float);
void judge_truth(int);
void judge_text(const char *);
void judge_character(char);

// Lets a list be passed by reference. It lives until the call has been reported.
template <class T> T &judge_keep(T &&list) { return list; }

// In a class, each overload can use those that come after it.
struct JudgeWriter {
    static void write(bool value) { judge_truth(value); }
    static void write(char value) { judge_character(value); }
    static void write(float value) { judge_float(value); }
    static void write(double value) { judge_real(value); }
    static void write(long double value) { judge_real(value); }
    static void write(unsigned long value) { judge_natural(value); }
    static void write(unsigned long long value) { judge_natural(value); }
    static void write(char *value) { judge_text(value); }
    static void write(const char *value) { judge_text(value); }
    static void write(const std::string &value) { judge_text(value.c_str()); }

    template <class First, class Second> static void write(const std::pair<First, Second> &pair) {
        judge_mark("[");
        write(pair.first);
        judge_mark(",");
        write(pair.second);
        judge_mark("]");
    }

    template <class T> static void write(const T &value) { write_other(value, 0); }

    // Preferred to the next, wherever `value` is a container.
    template <class T> static auto write_other(const T &value, int) -> decltype(void(value.begin())) {
        const char *separator = "";
        judge_mark("[");
        for (const auto &item : value) {
            judge_mark(separator);
            write(item);
            separator = ",";
        }
        judge_mark("]");
    }

    template <class T> static void write_other(const T &value, long) {
        judge_whole(static_cast<long long>(value));
    }
};

#define JUDGE_REPORT(value) JudgeWriter::write(value)

int main(int judge_count, char **judge_arguments) {
    switch (judge_choice(judge_count, judge_arguments)) {
        /* cases */
    }
}
