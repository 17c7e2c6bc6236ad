"""Adds the numbers. O(N)."""

input()
print(sum(map(int, input().split())))
