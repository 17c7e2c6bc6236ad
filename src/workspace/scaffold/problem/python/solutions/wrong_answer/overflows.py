"""Adds as a program with 32 bits would. The cases must reject it."""

input()
print(sum(map(int, input().split())) % 2**32)
