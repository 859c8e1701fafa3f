#include "harnesses/drivers/panel.h"

#include "harnesses/crash_log.h"
#include "harnesses/drivers/statistics.h"
#include "harnesses/support/clock.h"
#include "harnesses/support/files.h"

#include <sys/wait.h>

#define OTHER_CHOICES "; the configurations are "

enum {
    OPTIMIZER_SECONDS = 3
};

static void wait_for(struct panel *panel, driver_set drivers)
{
    struct worker *workers[MAX_WORKERS];
    uint32_t count = 0;
    foreach_driver (i, drivers)
        workers[count++] = &panel->workers[i];
    workers_wait(workers, count);
}

static void meet(struct panel *panel, uint32_t index)
{
    struct worker *worker = &panel->workers[index];
    struct driver_identity *driver = &panel->drivers[index];
    packet_take_into(&worker->reply, driver, sizeof *driver);
    snprintf(driver->name, sizeof driver->name, "%s", worker->configuration.name);
    panel->descriptions[index] = json_loads(packet_take_text(&worker->reply), 0, NULL);
    panel->profiles[index] = format("%s", packet_take_text(&worker->reply));
}

/* Returns those that are ready, and a message about one that is not. */
static driver_set start(struct panel *panel, driver_set wanted, struct message *why)
{
    driver_set starting = 0;
    foreach_driver (i, wanted) {
        struct worker *worker = &panel->workers[i];
        starting |= (driver_set)!worker->process << i;
        if (!worker->process)
            worker_start(worker, DRIVER_WORKER, worker->configuration.device);
    }
    wait_for(panel, starting);
    foreach_driver (i, starting) {
        struct message complaint;
        if (!driver_greeting_is_good(&panel->workers[i], &complaint)) {
            const struct configuration *of = &panel->workers[i].configuration;
            snprintf(why->text, sizeof why->text, "%.100s%s%.400s", of->is_named ? of->name : "",
                     of->is_named ? ": " : "", complaint.text);
            wanted &= ~((driver_set)1 << i);
        } else if (!panel->profiles[i]) {
            meet(panel, i);
        }
    }
    return wanted;
}

static json_t *chosen_names(const char *text, json_t *configurations, struct message *why)
{
    json_t *names = driver_names_split(text ? text : "");
    if (json_array_size(names))
        return names;
    json_decref(names);
    return json_object_size(configurations) ? configuration_names(configurations)
                                            : driver_names_of_devices(why);
}

static bool has_icd_files(const struct panel *panel, struct message *why)
{
    foreach_driver (i, panel_all(panel))
        if (!configuration_has_icd_file(&panel->workers[i].configuration, why))
            return false;
    return true;
}

static void name_configurations(json_t *configurations, struct message *why)
{
    json_t *names = configuration_names(configurations);
    char *list = driver_names_join(names);
    size_t length = strlen(why->text);
    if (*list)
        snprintf(why->text + length, sizeof why->text - length, OTHER_CHOICES "%s", list);
    free(list);
    json_decref(names);
}

struct panel *panel_open(const char *names, struct message *why)
{
    json_t *configurations = configurations_read(why);
    if (!configurations)
        return NULL;
    json_t *chosen = chosen_names(names, configurations, why);
    struct panel *panel = must(calloc(1, sizeof *panel));
    panel->optimizer = worker_new(configuration_named(NULL, ""));
    if (json_array_size(chosen) > MAX_WORKERS)
        snprintf(why->text, sizeof why->text, "choose at most %d drivers at a time", MAX_WORKERS);
    else
        for (; panel->count < json_array_size(chosen); panel->count++)
            panel->workers[panel->count] = worker_new(configuration_named(
                configurations, json_string_value(json_array_get(chosen, panel->count))));
    driver_set ready =
        panel->count && has_icd_files(panel, why) ? start(panel, panel_all(panel), why) : 0;
    foreach_driver (i, panel_all(panel) & ~ready)
        if (!panel->workers[i].configuration.is_named && !strstr(why->text, OTHER_CHOICES))
            name_configurations(configurations, why);
    json_decref(chosen);
    json_decref(configurations);
    if (ready && ready == panel_all(panel))
        return panel;
    panel_close(panel);
    return NULL;
}

void panel_close(struct panel *panel)
{
    if (!panel)
        return;
    foreach_driver (i, panel_all(panel)) {
        worker_free(&panel->workers[i]);
        json_decref(panel->descriptions[i]);
        free(panel->profiles[i]);
    }
    worker_free(&panel->optimizer);
    free(panel);
}

bool panel_gives_listings(const struct panel *panel, uint32_t driver)
{
    const json_t *extensions = json_object_get(panel->descriptions[driver], "extensions");
    for (size_t i = 0; i < json_array_size(extensions); i++)
        if (!strcmp(json_string_value(json_array_get(extensions, i)),
                    "VK_KHR_pipeline_executable_properties"))
            return true;
    return false;
}

static void name_crash(const struct worker *worker, struct answer *answer)
{
    struct crash crash = crash_from_log(answer->log ? answer->log : "");
    char *text = answer->reason.text;
    if (*crash.signature)
        snprintf(text, sizeof answer->reason.text, "%s", crash.signature);
    else if (WIFSIGNALED(worker->exit_status))
        snprintf(text, sizeof answer->reason.text, "%s", strsignal(WTERMSIG(worker->exit_status)));
    else
        snprintf(text, sizeof answer->reason.text, "it exits with status %d",
                 WEXITSTATUS(worker->exit_status));
    /* Our own frames differ from build to build, and a crash in one is not the driver's. */
    char *own_frame = strstr(text, " < " DRIVER_WORKER);
    if (own_frame)
        *own_frame = '\0';
    if (strstr(text, DRIVER_WORKER) == text) {
        answer->status = ANSWER_SKIPPED;
        snprintf(text, sizeof answer->reason.text, "a fault of spirv-mutate's own worker");
    }
}

static struct job_reply read_answer(struct worker *worker, struct answer *answer)
{
    struct job_reply reply = {worker->failure};
    if (!worker->failure) {
        packet_take_into(&worker->reply, &reply, sizeof reply);
        snprintf(answer->reason.text, sizeof answer->reason.text, "%s",
                 packet_take_text(&worker->reply));
        const void *results = packet_take(&worker->reply, &answer->size);
        answer->results = memcpy(must(malloc(answer->size + 1)), results, answer->size);
        const char *listing = packet_take_text(&worker->reply);
        answer->listing = *listing ? format("%s", listing) : NULL;
    }
    answer->status = reply.status;
    answer->log = worker_take_log(worker);
    if (answer->status == ANSWER_CRASH)
        name_crash(worker, answer);
    if (answer_is_failure(answer) || worker_is_worn(worker))
        worker_stop(worker);
    if (answer->log && !answer_is_failure(answer))
        fputs(answer->log, stderr);
    return reply;
}

static void count_answer(uint32_t driver, const struct answer *answer, double seconds)
{
    struct driver_tallies *tallies = &driver_statistics()->drivers[driver];
    tallies->skipped += answer->status == ANSWER_SKIPPED;
    tallies->taken += answer->status > ANSWER_SKIPPED;
    tallies->ran += answer->status == ANSWER_RAN;
    tallies->failed += answer_is_failure(answer);
    tally_seconds(&tallies->time, seconds);
}

void panel_ask(struct panel *panel, driver_set asked, const struct job *job, struct answer *answers)
{
    struct message why;
    double waited = -now();
    driver_set ready = start(panel, asked, &why);
    waited += now();
    foreach_driver (i, asked) {
        struct worker *worker = &panel->workers[i];
        answer_clear(&answers[i]);
        if (ready >> i & 1) {
            job_put(&worker->request, job);
            worker_ask(worker,
                       seconds_before_hang(worker->configuration.timeout, job->module.count));
        } else {
            answers[i] = (struct answer){ANSWER_SKIPPED, {"a worker that no longer starts"}};
            fprintf(stderr, "spirv-mutate: %s\n", why.text);
            count_answer(i, &answers[i], 0);
        }
    }
    waited -= now();
    wait_for(panel, ready);
    waited += now();
    double own_seconds = 0;
    foreach_driver (i, ready) {
        struct job_reply reply = read_answer(&panel->workers[i], &answers[i]);
        count_answer(i, &answers[i], reply.driver_seconds);
        own_seconds = reply.own_seconds > own_seconds ? reply.own_seconds : own_seconds;
    }
    tally_seconds(&driver_statistics()->waiting_time, waited - own_seconds);
}

void panel_ask_alone(struct panel *panel, uint32_t driver, const struct job *job,
                     struct answer *answers)
{
    worker_stop(&panel->workers[driver]);
    panel_ask(panel, (driver_set)1 << driver, job, answers);
}

struct words panel_optimize(struct panel *panel, struct words module, const char *env)
{
    struct worker *worker = &panel->optimizer;
    if (!worker->process) {
        worker_start(worker, OPTIMIZER_WORKER, NULL);
        workers_wait(&worker, 1);
    }
    if (worker->process) {
        packet_clear(&worker->request);
        packet_put(&worker->request, module.at, module.count * sizeof *module.at);
        packet_put_text(&worker->request, env);
        worker_ask(worker, seconds_before_hang(OPTIMIZER_SECONDS, module.count));
        workers_wait(&worker, 1);
    }
    size_t size = 0;
    const void *words = worker->failure ? NULL : packet_take(&worker->reply, &size);
    free(worker_take_log(worker));
    if (worker_is_worn(worker))
        worker_stop(worker);
    return (struct words){size ? memcpy(must(malloc(size)), words, size) : NULL,
                          size / sizeof(uint32_t)};
}
