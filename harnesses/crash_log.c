/* A crash's signature is its assertion, or else its top frames outside the runtimes. */
#include "harnesses/crash_log.h"

#include "harnesses/support/files.h"
#include "mutator/ir/marker.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    SIGNATURE_FRAMES = 3
};

static const struct {
    const char *text, *kind;
} verdicts[] = {
    {"ERROR: libFuzzer: timeout", "hang"},
    {"ERROR: libFuzzer: out-of-memory", "out-of-memory"},
    {"ERROR: LeakSanitizer", "leak"},
    {"ERROR: libFuzzer: ", "crash"},
    {"Sanitizer: ", "crash"},
    {WORKER_CRASH_REPORT, "crash"},
};

static bool is_runtime_frame(const char *frame)
{
    static const char *const prefixes[] = {"fuzzer::", "std::",  "operator", "__",  "_M",
                                           "malloc",   "calloc", "realloc",  "free"};
    static const char *const places[] = {"/libc.so", "/libstdc++", "/libgcc", "sysdeps/",
                                         "nptl/",    "stdlib/",    "malloc/", "assert/"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (!strncmp(frame, prefixes[i], strlen(prefixes[i])))
            return true;
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (strstr(frame, places[i]))
            return true;
    return false;
}

/* The name of a template comes after its return type. */
static const char *skip_return_type(const char *frame)
{
    size_t length = strcspn(frame, "(<");
    const char *space = frame[length] ? memrchr(frame, ' ', length) : NULL;
    return space && space + 1 < frame + length ? space + 1 : frame;
}

/* From "#3 0x1234 in name(int) file.cpp:5" or, without symbols, "#3 0x1234 (/lib/x.so+0x56)". */
static bool frame_name(char *line, char *name, size_t size)
{
    const char *frame = line + strspn(line, " ");
    uint64_t number;
    if (!read_word(&frame, "#") || !read_number(&frame, UINT32_MAX, &number) ||
        !read_word(&frame, " 0x"))
        return false;
    frame += strcspn(frame, " ");
    frame += strspn(frame, " ");
    bool has_symbol = read_word(&frame, "in ");
    frame = skip_return_type(frame);
    if (is_runtime_frame(frame))
        return false;
    if (!has_symbol) {
        const char *file = memrchr(frame, '/', strcspn(frame, ")"));
        frame = file ? file + 1 : frame;
        snprintf(name, size, "%.*s", (int)strcspn(frame, ")"), frame);
        return true;
    }
    size_t length = 0;
    while (length + 1 < size && *frame && !strchr("(< ", *frame)) {
        name[length++] = *frame++;
        read_word(&frame, "(anonymous namespace)::");
    }
    name[length] = '\0';
    return length > 0;
}

/* It only hands each element to a callback, and one fault is reached through several. */
static bool is_walker(const char *name)
{
    return strstr(name, "::ForEach") || strstr(name, "::WhileEach");
}

static void join_top_frames(const char *report, char *signature, size_t size)
{
    char *lines = format("%s", report);
    char *rest = lines;
    char name[128];
    int frames = 0;
    for (char *line; frames < SIGNATURE_FRAMES && (line = strsep(&rest, "\n"));) {
        size_t length = strlen(signature);
        if (frame_name(line, name, sizeof name) && !is_walker(name) && !strstr(signature, name))
            snprintf(signature + length, size - length, "%s%s", frames++ ? " < " : "", name);
    }
    free(lines);
}

/* From "harness: dir/file.cpp:12: int f(): Assertion `x' failed." */
static bool quote_assertion(const char *log, char *signature, size_t size)
{
    const char *assertion = strstr(log, ": Assertion `");
    if (!assertion)
        return false;
    const char *line = memrchr(log, '\n', (size_t)(assertion - log));
    const char *file = strstr(line ? line : log, ": ") + 2;
    const char *name = memrchr(file, '/', strcspn(file, ":"));
    file = name ? name + 1 : file;
    snprintf(signature, size, "%.*s%.*s", (int)strcspn(file, ":"), file,
             (int)strcspn(assertion, "\n"), assertion);
    return true;
}

/* A compiler's last words tell more than the frames of the routine that prints them, and where a
 * stack overflows is chance. Numbers and addresses differ between cases of one fault. */
static bool quote_fatal_error(const char *log, char *signature, size_t size)
{
    static const char *const starts[] = {"LLVM ERROR: ", "NIR validation failed",
                                         STACK_OVERFLOW_REPORT};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *error = strstr(log, starts[i]);
        if (error)
            return snprintf(signature, size, "%.*s", (int)strcspn(error, "0123456789\n"), error);
    }
    return false;
}

/* Each frame has its place in a file, as in "(/lib/x.so+0x56)", which is the same in every run. */
static uint64_t hash_stack(const char *report)
{
    uint64_t hash = 0;
    for (const char *offset = report; (offset = strstr(offset + 1, "+0x"));)
        hash = XXH3_64bits_withSeed(offset, strcspn(offset, ")\n"), hash);
    return hash;
}

struct crash crash_from_log(const char *log)
{
    struct crash crash = {0};
    for (size_t i = 0; i < COUNT_OF(verdicts) && !crash.kind; i++) {
        const char *report = strstr(log, verdicts[i].text);
        if (!report)
            continue;
        crash.kind = verdicts[i].kind;
        /* Where a hang or a hungry loop is caught is chance. */
        if (!strcmp(crash.kind, "hang") || !strcmp(crash.kind, "out-of-memory"))
            break;
        crash.stack_hash = hash_stack(report);
        if (!quote_assertion(log, crash.signature, sizeof crash.signature) &&
            !quote_fatal_error(log, crash.signature, sizeof crash.signature))
            join_top_frames(report, crash.signature, sizeof crash.signature);
    }
    return crash;
}

double seconds_before_hang(double timeout, uint64_t words)
{
    return timeout * (1 + (double)words / 10000);
}
