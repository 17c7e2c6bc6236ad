// `checker INPUT OUTPUT ANSWER` exits with 0 to accept the output, and with 1 to reject it.
// What it prints on stderr is shown with the verdict.

#include <fstream>
#include <iostream>
#include <string>

enum { ACCEPTED, WRONG_ANSWER, JURY_FAILURE = 3 };

int main(int argc, char **argv) {
    if (argc < 4) return JURY_FAILURE;
    // Where several outputs are right, read `input` too, and test the output against that.
    std::ifstream input(argv[1]), output(argv[2]), answer(argv[3]);
    long long wanted, found;
    if (!(answer >> wanted)) return JURY_FAILURE;
    std::string rest;
    if (!(output >> found) || output >> rest) {
        std::cerr << "expected one number\n";
        return WRONG_ANSWER;
    }
    if (found == wanted) return ACCEPTED;
    std::cerr << "expected " << wanted << ", found " << found << "\n";
    return WRONG_ANSWER;
}
