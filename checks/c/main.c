/* Uses the C library as a game would, and as a buggy one would. It prints nothing unless a check fails.
 *
 *   check MODEL ROUNDS threads   runs the tasks at once, each on a thread with a small stack
 *   check MODEL ROUNDS alone     runs them in turn on this thread, for strace to watch
 */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

#define MOST_THREADS 8
#define STACK_BYTES (256 * 1024) /* What the header says that a call needs. */

typedef struct {
    void (*task)(int);
    int index;
    pthread_barrier_t *start;
    pthread_t thread;
} worker;

static void *work(void *argument) {
    const worker *self = argument;
    pthread_barrier_wait(self->start);
    self->task(self->index);
    return NULL;
}

static void run_at_once(void (*task)(int), int count) {
    worker workers[MOST_THREADS];
    pthread_barrier_t start;
    pthread_attr_t small;
    check(count <= MOST_THREADS && !pthread_barrier_init(&start, NULL, count), "there is a barrier");
    check(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, STACK_BYTES), "stacks are small");
    for (int i = 0; i < count; i++) {
        workers[i] = (worker){.task = task, .index = i, .start = &start};
        check(!pthread_create(&workers[i].thread, &small, work, &workers[i]), "a thread starts");
    }
    for (int i = 0; i < count; i++) pthread_join(workers[i].thread, NULL);
    pthread_attr_destroy(&small);
    pthread_barrier_destroy(&start);
}

static void run_in_turn(void (*task)(int), int count) {
    for (int i = 0; i < count; i++) task(i);
}

static model_file read_model(const char *path) {
    static uint8_t data[1 << 22];
    FILE *file = fopen(path, "rb");
    check(file != NULL, "the model opens");
    size_t length = fread(data, 1, sizeof data, file);
    check(feof(file), "the whole model is read");
    fclose(file);
    return (model_file){data, length};
}

int main(int count, char **arguments) {
    check(count == 4 && atoi(arguments[2]) > 0, "the arguments are MODEL ROUNDS threads|alone");
    model_file model = read_model(arguments[1]);
    runner *run = strcmp(arguments[3], "alone") ? run_at_once : run_in_turn;
    /* A mark for strace: each later system call is the library's. */
    getppid();
    check_bad_input(run, model);
    check_sharing(run, model, atoi(arguments[2]));
    return 0;
}
