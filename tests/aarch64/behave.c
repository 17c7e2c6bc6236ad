/* A solution that earns the verdict that its input names. The right answer is always "done". */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define IS(name) (strcmp(what, name) == 0)

static long descend(long depth) {
    volatile char frame[200] = {1};
    return depth ? descend(depth - 1) + frame[0] : 0;
}

static void *nothing(void *unused) { return unused; }

int main(void) {
    char what[32];
    pthread_t thread;
    if (scanf("%31s", what) != 1) return 9;
    if (IS("wrong")) return puts("other") < 0;
    if (IS("status")) return 3;
    if (IS("abort")) abort();
    if (IS("fault")) *(volatile int *)8 = 1;
    if (IS("spin")) for (volatile long turns = 0; turns < 100000000000; turns++) {}
    if (IS("sleep")) sleep(120);
    if (IS("flood")) for (int line = 0; line < 1000000; line++) puts("a line of output, and another");
    if (IS("allocate")) {
        volatile char *cells = malloc(200 << 20);
        for (long at = 0; at < 200 << 20; at += 4096) cells[at] = 1;
    }
    if (IS("recurse") && descend(200000) != 200000) return 9;
    if (IS("thread") && (pthread_create(&thread, NULL, nothing, NULL) || pthread_join(thread, NULL))) return 9;
    if (IS("child")) {
        if (fork() == 0) return 0;
        wait(NULL);
    }
    if (IS("scratch") && (!fopen("mine", "w") || !tmpfile())) return 9;
    puts("done");
}
