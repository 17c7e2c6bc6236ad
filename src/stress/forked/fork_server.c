/* Keeps a compiled program loaded, and forks it for each of the judge's inputs.

   It is preloaded, so `serve` runs before any of the program's own code. Only a child ever returns
   from it, and goes on to `main`. Requests and replies are those of fork_server.py, with no arguments. */

#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_OUTPUT_BYTES (1 << 20)

/* Pages that are never touched cost nothing, in the server or in a fork. */
static char line[2 * MAX_OUTPUT_BYTES + 64];
static unsigned char output[MAX_OUTPUT_BYTES];

static void require(int holds) {
    if (!holds) _exit(1);
}

/* Opens a new file as `descriptor`, and returns another that reads and writes it. */
static int nameless_file(int folder, int flags, int descriptor) {
    int own = openat(folder, ".stream", O_RDWR | O_CREAT | O_EXCL, 0600);
    int opened = openat(folder, ".stream", flags);
    require(own >= 0 && opened >= 0 && unlinkat(folder, ".stream", 0) == 0);
    require(dup2(opened, descriptor) == descriptor);
    close(opened);
    return own;
}

static int count_files(DIR *folder) {
    int count = 0;
    if (folder == NULL) return 0;
    rewinddir(folder);
    while (readdir(folder) != NULL) count++;
    return count;
}

static int digit_value(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

/* Waits for a request, writes its input to `input_file`, and sets the alarm that ends a slow run. */
static void receive(int requests, int input_file) {
    size_t length = 0;
    while (length == 0 || line[length - 1] != '\n') {
        ssize_t count = read(requests, line + length, sizeof line - length);
        if (count <= 0) {
            kill(getppid(), SIGKILL);
            _exit(1);
        }
        length += count;
    }
    long microseconds = 0;
    char *digits = line;
    while (*digits != ' ') microseconds = 10 * microseconds + (*digits++ - '0');
    ssize_t size = 0;
    for (digits++; *digits != '\n'; digits += 2)
        line[size++] = 16 * digit_value(digits[0]) + digit_value(digits[1]);
    require(pwrite(input_file, line, size, 0) == size && ftruncate(input_file, size) == 0);
    struct itimerval alarm = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_REAL, &alarm, NULL);
}

static void reply(int replies, int status, const struct rusage *usage, int output_file) {
    struct stat file;
    size_t length = sprintf(line, "failed");
    if (status == 0 && fstat(output_file, &file) == 0 && file.st_size <= MAX_OUTPUT_BYTES &&
        pread(output_file, output, file.st_size, 0) == file.st_size) {
        struct timeval cpu;
        timeradd(&usage->ru_utime, &usage->ru_stime, &cpu);
        length = sprintf(line, "ok %lld %ld ", cpu.tv_sec * 1000000LL + cpu.tv_usec, usage->ru_maxrss);
        for (off_t index = 0; index < file.st_size; index++) {
            line[length++] = "0123456789abcdef"[output[index] >> 4];
            line[length++] = "0123456789abcdef"[output[index] & 15];
        }
    }
    line[length++] = '\n';
    for (size_t sent = 0; sent < length;) {
        ssize_t count = write(replies, line + sent, length - sent);
        require(count > 0);
        sent += count;
    }
}

__attribute__((constructor)) static void serve(void) {
    unsetenv("LD_PRELOAD");
    DIR *work = opendir(getenv("TMPDIR"));
    DIR *shared = opendir("/dev/shm");
    require(work != NULL);
    int requests = fcntl(0, F_DUPFD_CLOEXEC, 3);
    int replies = fcntl(1, F_DUPFD_CLOEXEC, 3);
    int input_file = nameless_file(dirfd(work), O_RDONLY, 0);
    int output_file = nameless_file(dirfd(work), O_WRONLY, 1);
    int nowhere = open("/dev/null", O_WRONLY);
    require(dup2(nowhere, 2) == 2);
    close(nowhere);
    int files = count_files(work) + count_files(shared);

    for (;;) {
        require(ftruncate(output_file, 0) == 0 && lseek(0, 0, SEEK_SET) == 0 && lseek(1, 0, SEEK_SET) == 0);
        /* The child waits for the request itself, so that forking is done before it comes. */
        pid_t child = fork();
        require(child >= 0);
        if (child == 0) {
            setpgid(0, 0);
            receive(requests, input_file);
            close(requests);
            close(replies);
            close(input_file);
            close(output_file);
            return;
        }
        int status;
        struct rusage usage;
        require(wait4(child, &status, 0, &usage) == child);
        /* A process or a file that it left behind would reach the next input. */
        require(kill(-child, SIGKILL) != 0 && count_files(work) + count_files(shared) == files);
        reply(replies, status, &usage, output_file);
    }
}
