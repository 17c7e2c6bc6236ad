// `interactor INPUT OUTPUT ANSWER` talks with the solution on stdin and stdout. It exits with 0 to
// accept, and with 1 to reject. What it prints on stderr is shown with the verdict.

#include <fstream>
#include <iostream>

enum { ACCEPTED, WRONG_ANSWER, JURY_FAILURE = 3 };

int main(int argc, char **argv) {
    if (argc < 2) return JURY_FAILURE;
    std::ifstream input(argv[1]);
    int count;
    if (!(input >> count)) return JURY_FAILURE;

    // For a game of questions, repeat telling and asking, and count the questions.
    long long wanted = 0;
    std::cout << count << "\n";
    for (long long number; input >> number; wanted += number) {
        std::cout << number << (--count > 0 ? " " : "\n");
    }
    std::cout.flush();
    long long found;
    if (std::cin >> found && found == wanted) return ACCEPTED;
    std::cerr << "expected " << wanted << "\n";
    return WRONG_ANSWER;
}
