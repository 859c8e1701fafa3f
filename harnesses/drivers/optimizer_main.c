/* The optimizer's worker. Its faults must not end a hunt in drivers, or pass for theirs. */
#include "harnesses/drivers/serve.h"
#include "harnesses/targets/spirv_tools.h"

#include <stdlib.h>

int main(void)
{
    static struct packet request;
    static struct packet reply;
    serve_start();
    for (packet_clear(&reply);;) {
        serve_next(&reply, &request);
        size_t size;
        uint32_t *words = packet_take(&request, &size);
        struct words output;
        if (optimize((struct words){words, size / sizeof *words}, packet_take_text(&request), "-O",
                     &output)) {
            packet_put(&reply, output.at, output.count * sizeof *output.at);
            free(output.at);
        }
    }
}
