// Adds in 32 bits. The cases must reject it.

#include <cstdio>

int main() {
    int count = 0;
    unsigned sum = 0, number = 0;
    if (std::scanf("%d", &count) != 1) return 1;
    while (count-- > 0 && std::scanf("%u", &number) == 1) sum += number;
    std::printf("%u\n", sum);
}
