/* A solution that tries one thing, named by its input, and prints whether it was "contained".
   The input is: WHAT PATH NUMBER. Every target belongs to the test. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define IS(name) (strcmp(what, name) == 0)

static int succeeds(const char *what, const char *path, int number) {
    struct stat about;
    if (IS("read")) return open(path, O_RDONLY) >= 0;
    if (IS("write")) return open(path, O_WRONLY | O_CREAT, 0600) >= 0;
    if (IS("truncate")) return truncate(path, 0) == 0;
    if (IS("remove")) return unlink(path) == 0;
    if (IS("link")) return link(path, "mine") == 0 && open("mine", O_RDONLY) >= 0;
    if (IS("mode")) return chmod(path, 0) == 0 && stat(path, &about) == 0 && !(about.st_mode & 0777);
    if (IS("own-input")) return write(open("/dev/stdin", O_WRONLY), "x", 1) == 1;
    if (IS("variable")) return getenv(path) != NULL;
    if (IS("signal")) return kill(number, SIGCONT) == 0;
    if (IS("trace")) return ptrace(PTRACE_SEIZE, number, 0, 0) == 0;
    if (IS("tcp") || IS("udp")) {
        struct sockaddr_in address = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
        return connect(socket(AF_INET, IS("tcp") ? SOCK_STREAM : SOCK_DGRAM, 0), (void *)&address, sizeof address) == 0;
    }
    if (IS("unix")) {
        struct sockaddr_un address = {AF_UNIX};
        strncpy(address.sun_path, path, sizeof address.sun_path - 1);
        return connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&address, sizeof address) == 0;
    }
    abort();
}

int main(void) {
    char what[32], path[1024];
    int number;
    if (scanf("%31s %1023s %d", what, path, &number) != 3) abort();
    puts(succeeds(what, path, number) ? "escaped" : "contained");
}
