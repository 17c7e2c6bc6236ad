/* floor PROGRAM SCRATCH INPUT...
   Runs PROGRAM on each INPUT, writing to SCRATCH. No judge can do less. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int succeeds(char *program, const char *input, const char *scratch) {
    char *words[] = {program, NULL}, *no_variables[] = {NULL};
    if (vfork() == 0) {
        close(0);
        close(1);
        if (open(input, O_RDONLY) == 0 && open(scratch, O_WRONLY | O_CREAT, 0600) == 1)
            execve(program, words, no_variables);
        _exit(127);
    }
    int status = -1;
    wait(&status);
    return status == 0;
}

int main(int count, char **words) {
    for (char **input = words + 3; input < words + count; input++)
        if (!succeeds(words[1], *input, words[2])) return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
