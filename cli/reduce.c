#include "cli/inquiry.h"
#include "cli/process.h"
#include "cli/reduce/reduction.h"
#include "cli/reduce/signature.h"

#include <stdio.h>

static const char *output, *script, *seconds;

static const struct poptOption table[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "where the reduced module goes", "FILE"},
    {"script", 0, POPT_ARG_STRING, &script, 0,
     "a program that exits with 0 if the module that it is given is interesting", "PATH"},
    {"time", 0, POPT_ARG_STRING, &seconds, 0, "stop after this long, with the best result",
     "SECONDS"},
    INQUIRY_OPTIONS,
    POPT_AUTOHELP POPT_TABLEEND,
};

static void save(const struct reduction *r)
{
    write_output(output, reduction_marked(r));
}

static void print_inputs(const struct reduction *r)
{
    const struct trial_options *options = &r->probe.target.options;
    printf("inputs: --inputs=%u --input-set=%u", r->question.set.seed, r->question.set.number);
    for (const struct buffer *given = options->given; given < options->given + options->given_count;
         given++) {
        if (given->set == SET_PUSH_CONSTANTS)
            printf(" --buffer=push-constants=");
        else if (given->element)
            printf(" '--buffer=%u:%u[%u]='", given->set, given->binding, given->element);
        else
            printf(" --buffer=%u:%u=", given->set, given->binding);
        for (uint32_t i = 0; i < given->size / 4; i++)
            printf("%s%#x", i ? "," : "", ((const uint32_t *)given->bytes)[i]);
    }
    putchar('\n');
}

static void print_result(struct reduction *r, size_t before, bool is_done)
{
    const struct verdict *verdict = &r->sighting.verdict;
    printf("%s%s%s\n", verdict->kind, *verdict->detail.text ? ": " : "", verdict->detail.text);
    if (r->probe.target.kind != TARGET_SCRIPT)
        printf("signature: %s\n", reduction_signature(r).text);
    if (r->probe.target.kind == TARGET_OPTIMIZER)
        print_flags(&r->question);
    if (r->sighting.definedness == DEFINEDNESS_PROVED)
        print_inputs(r);
    printf("%s: %zu instructions, from %zu, after %llu tries%s\n", output,
           count_instructions(r->question.test.module), before,
           (unsigned long long)r->probe.questions, is_done ? "" : "; it was stopped early");
}

int command_reduce(int argc, const char **argv)
{
    char *path = parse_arguments(argc, argv, table, "FILE|FINDING -o OUT [OPTION...]");
    if (!output)
        refuse("name the output file with -o");
    double deadline = seconds ? now() + (double)parse_number("--time", seconds, 1, INT32_MAX) : 0;
    struct inquiry inquiry = inquiry_read(path, script);
    if (inquiry.target.kind == TARGET_DRIVERS && inquiry.also_optimizer)
        refuse("reduce keeps one finding: name drivers or the optimizer, not both");
    catch_interrupts();
    struct reduction r;
    if (!reduction_start(&r, inquiry.target, &inquiry.question, deadline)) {
        const char *detail = r.sighting.verdict.detail.text;
        if (r.sighting.is_misuse)
            refuse("%s: %s", path, detail);
        fprintf(stderr, "spirv-mutate: %s: it shows no finding, so there is nothing to keep%s%s\n",
                path, *detail ? ": " : "", detail);
        end_command(EXIT_INCONCLUSIVE);
    }
    r.save = save;
    save(&r);
    bool is_done = reduction_run(&r);
    save(&r);
    print_result(&r, count_instructions(inquiry.question.test.module), is_done);
    reduction_free(&r);
    inquiry_free(&inquiry);
    free(path);
    return EXIT_FINDING;
}
