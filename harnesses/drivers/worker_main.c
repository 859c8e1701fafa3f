/* A driver's worker, the only program that loads Vulkan. See job.h. */
#include "harnesses/drivers/coverage.h"
#include "harnesses/drivers/crash_report.h"
#include "harnesses/drivers/job.h"
#include "harnesses/drivers/serve.h"
#include "harnesses/drivers/worker.h"
#include "harnesses/support/clock.h"
#include "harnesses/support/files.h"
#include "harnesses/targets/vulkan.h"

#include <stdio.h>
#include <sys/mman.h>

static void list_devices(struct packet *greeting)
{
    struct message why = {""};
    uint32_t count = driver_count(&why);
    packet_put_text(greeting, count ? "" : why.text);
    for (uint32_t i = 0; i < count; i++) {
        struct driver *driver = driver_open_at(i, &why);
        if (driver)
            packet_put_text(greeting, driver_name(driver));
        else
            fprintf(stderr, "spirv-mutate: %s\n", why.text);
    }
}

static void introduce(const struct driver *driver, struct packet *greeting)
{
    struct driver_identity identity = {.subgroup_size = driver_subgroup_size(driver),
                                       .can_run = driver_can_run(driver)};
    json_t *description = driver_describe(driver);
    const char *info = json_string_value(json_object_get(description, "driver_info"));
    snprintf(identity.version, sizeof identity.version, "%s%s%s", driver_name(driver),
             info && *info ? "; " : "", info ? info : "");
    char *json = must(json_dumps(description, 0));
    char *profile = driver_profile(driver);
    packet_put_text(greeting, "");
    packet_put(greeting, &identity, sizeof identity);
    packet_put_text(greeting, json);
    packet_put_text(greeting, profile);
    free(profile);
    free(json);
    json_decref(description);
}

/* What it cannot run, it may still compile. */
static void work(struct driver *driver, struct packet *request, struct packet *reply)
{
    static struct arena arena;
    double start = now();
    arena_reset(&arena);
    struct job job = job_take(request, &arena);
    struct program program;
    program_load(&program, &arena, job.module.at, job.module.count, &job.options);
    struct launch launch = job.launch ? *job.launch : (struct launch){0};
    launch.subgroup_size = driver_subgroup_size(driver);
    bool runs = job.launch && driver_can_run(driver);
    const char *lack = driver_lacks(driver, job.module, job.env, &program, runs ? &launch : NULL);
    struct message reason;
    snprintf(reason.text, sizeof reason.text, "%s", lack ? lack : "");
    if (lack && runs) {
        runs = false;
        lack = driver_lacks(driver, job.module, job.env, &program, NULL);
    }

    struct job_reply head = {ANSWER_SKIPPED, .own_seconds = now() - start};
    struct driver_results results = {0};
    char *listing = NULL;
    char **wanted = job.wants_listing ? &listing : NULL;
    if (!lack) {
        enum driver_ending ending =
            runs ? driver_run(driver, job.module, &program, &launch, &results, wanted)
                 : driver_compile(driver, job.module, &program, wanted);
        head.status = ending == DRIVER_LOST      ? ANSWER_DEVICE_LOST
                      : ending == DRIVER_REFUSED ? ANSWER_REFUSED
                      : runs                     ? ANSWER_RAN
                                                 : ANSWER_COMPILED;
        head.driver_seconds = now() - start - head.own_seconds;
    }
    packet_put(reply, &head, sizeof head);
    packet_put_text(reply, reason.text);
    packet_put(reply, results.bytes, head.status == ANSWER_RAN ? results.size : 0);
    packet_put_text(reply, listing);
    free(listing);
}

int main(int argc, char **argv)
{
    static struct packet request;
    static struct packet reply;
    serve_start();
    packet_clear(&reply);
    struct message why;
    struct driver *driver = argc > 1 ? driver_open(argv[1], &why) : NULL;
    if (driver)
        introduce(driver, &reply);
    else if (argc > 1)
        packet_put_text(&reply, why.text);
    else
        list_devices(&reply);

    /* After the driver has loaded, since its compiler may install handlers of its own. */
    crash_report_install();
    uint8_t *coverage =
        mmap(NULL, WORKER_COVERAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_COVERAGE, 0);
    must(coverage == MAP_FAILED ? NULL : coverage);
    driver_coverage_collect(coverage, WORKER_COVERAGE_BYTES);
    memset(coverage, 0, WORKER_COVERAGE_BYTES);
    for (;;) {
        serve_next(&reply, &request);
        if (!driver)
            _Exit(0);
        work(driver, &request, &reply);
        driver_coverage_collect(coverage, WORKER_COVERAGE_BYTES);
    }
}
