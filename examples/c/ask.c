#include <leadshot.h>
#include <stdio.h>

int main(void) {
    const char request[] = "{\"target\": {\"position\": {\"x\": 40}, \"velocity\": {\"y\": 30}}, \"projectile\": {\"speed\": 50}}";
    leadshot_engine *engine = leadshot_new();
    leadshot_bytes reply;
    int32_t status = leadshot_call(engine, "Intercept", LEADSHOT_JSON, (const uint8_t *)request, sizeof request - 1, &reply);
    puts((const char *)reply.data); /* The response, or why there is none. */
    leadshot_bytes_free(reply);
    leadshot_free(engine);
    return status;
}
