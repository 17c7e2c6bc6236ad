// `generator SEED SIZE` prints one input. The same arguments must give the same input.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int argc, char **argv) {
    if (argc < 3) return 1;
    // This engine is the same with every compiler. The standard's distributions are not.
    std::mt19937_64 random(std::strtoull(argv[1], nullptr, 10));
    int count = std::clamp(std::atoll(argv[2]), 1LL, 100'000LL);
    std::printf("%d\n", count);
    for (int index = 0; index < count; index++) {
        int number = random() % 1'000'000'001;
        std::printf("%d%c", number, index + 1 < count ? ' ' : '\n');
    }
}
