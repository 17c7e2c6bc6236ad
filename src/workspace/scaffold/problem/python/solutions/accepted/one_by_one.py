"""A second, independent solution, against which the answers are checked."""

input()
total = 0
for word in input().split():
    total += int(word)
print(total)
