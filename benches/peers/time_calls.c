/* Times leadshot's C library and ballistic-solver's, for in_process.py, which describes the exchange. */

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ballistic_solver_c_api.h"
#include "leadshot.h"

enum { MAX_REQUESTS = 1000, MAX_BYTES = 8 << 20 };

static uint8_t bytes[MAX_BYTES];
static leadshot_bytes requests[MAX_REQUESTS];
static size_t count;

static void require(int condition, const char *failure) {
    if (condition) return;
    fprintf(stderr, "time_calls: %s\n", failure);
    exit(1);
}

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void read_requests(void) {
    FILE *file = fopen("requests", "rb");
    require(file != NULL, "cannot read the requests");
    size_t used = 0;
    uint32_t length;
    for (count = 0; fread(&length, sizeof length, 1, file) == 1; count++) {
        require(count < MAX_REQUESTS && length <= MAX_BYTES - used, "there are too many requests");
        require(fread(bytes + used, 1, length, file) == length, "a request is cut short");
        requests[count] = (leadshot_bytes){bytes + used, length};
        used += length;
    }
    fclose(file);
}

/* Writes the replies to `kept`, unless that is NULL. */
static void call_all(leadshot_engine *engine, const char *method, int32_t encoding, FILE *kept) {
    for (size_t index = 0; index < count; index++) {
        leadshot_bytes reply;
        int32_t status = leadshot_call(engine, method, encoding, requests[index].data, requests[index].length, &reply);
        require(status == 0, "leadshot refused a request");
        if (kept) {
            uint32_t length = (uint32_t)reply.length;
            fwrite(&length, sizeof length, 1, kept);
            fwrite(reply.data, 1, length, kept);
        }
        leadshot_bytes_free(reply);
    }
}

static double time_leadshot(leadshot_engine *engine, const char *method, int32_t encoding, double least) {
    FILE *replies = fopen("replies", "wb");
    require(replies != NULL, "cannot write the replies");
    call_all(engine, method, encoding, replies);
    fclose(replies);

    double start = processor_seconds(), spent;
    int passes = 0;
    do {
        call_all(engine, method, encoding, NULL);
        passes++;
    } while ((spent = processor_seconds() - start) < least);
    return spent / passes;
}

/* Each request is nine doubles: a position and a velocity with z up, then speed, gravity and drag. */
static double time_peer(double least) {
    static BallisticInputs inputs[MAX_REQUESTS];
    for (size_t index = 0; index < count; index++) {
        double shot[9];
        require(requests[index].length == sizeof shot, "a shot is not nine doubles");
        memcpy(shot, requests[index].data, sizeof shot);
        BallisticInputs *input = &inputs[index];
        ballistic_inputs_init(input);
        memcpy(input->relPos0, shot, sizeof input->relPos0);
        memcpy(input->relVel, shot + 3, sizeof input->relVel);
        input->v0 = shot[6];
        input->g = shot[7];
        input->kDrag = shot[8];
    }

    double start = processor_seconds(), spent;
    int passes = 0;
    do {
        for (size_t index = 0; index < count; index++) {
            BallisticOutputs output;
            require(ballistic_solve(&inputs[index], &output) == 0 && output.success, "ballistic-solver missed");
        }
        passes++;
    } while ((spent = processor_seconds() - start) < least);
    return spent / passes;
}

int main(void) {
    leadshot_engine *engine = leadshot_new();
    char method[32];
    int encoding;
    double least;
    while (scanf("%31s %d %lf", method, &encoding, &least) == 3) {
        read_requests();
        int is_peer = strcmp(method, "ballistic_solve") == 0;
        printf("%.9e\n", is_peer ? time_peer(least) : time_leadshot(engine, method, encoding, least));
        fflush(stdout);
    }
    leadshot_free(engine);
    return 0;
}
