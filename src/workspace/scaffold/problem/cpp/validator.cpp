// Reads an input on stdin, and exits with 0 only if it keeps the statement's promises.

#include <cstdio>
#include <cstdlib>
#include <string>

void require(bool holds, const std::string &promise) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", promise.c_str());
    std::exit(1);
}

// Reads a number in its usual spelling, and then exactly the character `end`.
long long read_number(const std::string &name, long long lowest, long long highest, char end) {
    std::string word;
    int next;
    while ((next = std::getchar()) != EOF && next != ' ' && next != '\n') word += char(next);
    long long value = std::strtoll(word.c_str(), nullptr, 10);
    require(std::to_string(value) == word, name + " must be a whole number");
    require(lowest <= value && value <= highest, name + " is out of range: " + word);
    require(next == end, name + (end == ' ' ? " must be followed by a space" : " must end its line"));
    return value;
}

int main() {
    int count = read_number("N", 1, 100'000, '\n');
    for (int index = 1; index <= count; index++) {
        read_number("number " + std::to_string(index), 0, 1'000'000'000, index < count ? ' ' : '\n');
    }
    require(std::getchar() == EOF, "there must be only two lines");
}
