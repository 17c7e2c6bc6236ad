// A second, independent solution, against which the answers are checked.

#include <cstdio>

int main() {
    int count = 0;
    unsigned long long sum = 0, number = 0;
    if (std::scanf("%d", &count) != 1) return 1;
    while (count-- > 0 && std::scanf("%llu", &number) == 1) sum += number;
    std::printf("%llu\n", sum);
}
