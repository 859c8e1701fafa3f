#include "harnesses/oracles/driver_finding.h"

#include "harnesses/oracles/suspects.h"
#include "harnesses/support/files.h"

#include <stdio.h>

enum {
    LOG_TAIL_BYTES = 5000
};

static bool write_text(const char *folder, const char *name, const char *text)
{
    char *path = format("%s/%s", folder, name);
    bool written = !text || write_file(path, text, strlen(text));
    free(path);
    return written;
}

static bool attach(const char *folder, const struct finding *finding)
{
    const struct driver_finding *made = (const struct driver_finding *)finding;
    const struct comparison *c = made->comparison;
    const struct answer *answer = &c->answers[made->driver];
    enum reference against = made->judgement.against;
    struct driver_results expected = {0};
    if (against == AGAINST_ORIGINAL)
        expected = answer_results(&c->original->answers[made->driver]);
    else if (against != AGAINST_INTERPRETER)
        expected = answer_results(&c->answers[made->judgement.other]);
    if (answer->status == ANSWER_RAN)
        write_difference_images(folder, against == AGAINST_ORIGINAL ? c->original->trial : c->trial,
                                expected, answer_results(answer));
    return write_text(folder, "listing.txt", answer->listing) &&
           write_text(folder, "driver.log", answer->log);
}

static void sign(struct driver_finding *made)
{
    const struct comparison *c = made->comparison;
    const struct judgement *judgement = &made->judgement;
    const struct verdict *verdict = &judgement->verdict;
    const char *name = c->drivers[made->driver].name;
    const char *symptom = *verdict->symptom.text ? verdict->symptom.text : verdict->kind;
    char *signature = made->signature;
    if (c->answers[made->driver].status != ANSWER_RAN)
        snprintf(signature, sizeof made->signature, "%s: %s", name, symptom);
    else if (judgement->against == AGAINST_ORIGINAL)
        snprintf(signature, sizeof made->signature, "%s: a module and its %s differ", name,
                 c->derivation);
    else if (judgement->against == AGAINST_RIVAL)
        snprintf(signature, sizeof made->signature, "%s or %s: %s",
                 c->drivers[judgement->other].name, name, symptom);
    else
        snprintf(signature, sizeof made->signature, "%s: %s%s", name, symptom,
                 suspect_behind(&c->trial->program, verdict->writer).text);
}

/* Drivers that were compared with each other are all needed to see it again. */
static void list_drivers(struct driver_finding *made)
{
    const struct comparison *c = made->comparison;
    bool needs_others =
        made->judgement.against == AGAINST_OTHERS || made->judgement.against == AGAINST_RIVAL;
    *made->on = '\0';
    for (uint32_t i = 0; i < c->count; i++) {
        size_t length = strlen(made->on);
        if (i == made->driver || (needs_others && c->answers[i].status == ANSWER_RAN))
            snprintf(made->on + length, sizeof made->on - length, "%s%s", length ? "," : "",
                     c->drivers[i].name);
    }
}

void driver_finding_make(struct driver_finding *made, const struct comparison *c, uint32_t driver,
                         const struct judgement *judgement)
{
    bool is_pair = judgement->against == AGAINST_ORIGINAL;
    const struct test_case *other = is_pair ? c->test : c->original ? c->original->test : NULL;
    made->finding = (struct finding){.kind = judgement->verdict.kind,
                                     .target = "vulkan",
                                     .signature = made->signature,
                                     .detail = made->detail,
                                     .flags = "",
                                     .test = is_pair ? c->original->test : c->test,
                                     .variant = other ? other->module : (struct words){0},
                                     .driver = c->drivers[driver].name,
                                     .driver_version = c->drivers[driver].version,
                                     .on = made->on,
                                     .attach = attach};
    made->comparison = c;
    made->driver = driver;
    made->judgement = *judgement;
    sign(made);
    list_drivers(made);
    const struct answer *answer = &c->answers[driver];
    const char *log = answer_is_failure(answer) && answer->log ? answer->log : "";
    size_t length = strlen(log);
    snprintf(made->detail, sizeof made->detail, "%s%s%s", judgement->verdict.detail.text,
             *log ? "\n" : "", log + (length > LOG_TAIL_BYTES ? length - LOG_TAIL_BYTES : 0));
}
