// Adds the numbers in 64 bits. O(N).

#include <iostream>

int main() {
    int count;
    std::cin >> count;
    long long sum = 0;
    for (long long number; count > 0 && std::cin >> number; count--) sum += number;
    std::cout << sum << std::endl;
}
