#include "cli/hunt/campaign.h"

#include <ctype.h>
#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

enum {
    SIGNATURE_COLUMNS = 160
};

static void print_finding(const char *folder, const char *path)
{
    json_t *finding = json_load_file(path, 0, NULL);
    const char *kind = "unreadable";
    const char *signature = "";
    json_unpack(finding, "{ss ss}", "kind", &kind, "signature", &signature);
    printf("  %-15s ", kind);
    /* A signature may quote a module, and a terminal would obey its control characters. */
    for (size_t i = 0; signature[i] && i < SIGNATURE_COLUMNS; i++)
        putchar(isprint((unsigned char)signature[i]) ? signature[i] : '?');
    printf("\n%18s%s/%.*s\n", "", folder, (int)(strrchr(path, '/') - path), path);
    json_decref(finding);
}

size_t summarize_findings(const char *folder, bool list)
{
    glob_t findings;
    if (glob(FINDINGS "/*/finding.json", 0, NULL, &findings) != 0)
        return 0;
    size_t count = findings.gl_pathc;
    for (size_t i = 0; list && i < count; i++)
        print_finding(folder, findings.gl_pathv[i]);
    globfree(&findings);
    return count;
}
