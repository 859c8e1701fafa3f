#include "cli/command.h"
#include "cli/report/page.h"
#include "cli/report/template.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *output;

static const struct poptOption table[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "the page to write (DIR/report.html)", "FILE"},
    POPT_AUTOHELP POPT_TABLEEND,
};

int command_report(int argc, const char **argv)
{
    char *folder = parse_arguments(argc, argv, table, "DIR [OPTION...]");
    struct stat status;
    int error = stat(folder, &status) ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
    if (error)
        refuse("%s: cannot read it (%s); name the --out folder of hunt, triage or compare", folder,
               strerror(error));
    json_t *page = json_object();
    page_add_findings(page, folder);
    page_add_progress(page, folder);
    page_add_steps(page, folder);
    char *text = template_fill("page.html", page);
    char *path = output ? format("%s", output) : format("%s/report.html", folder);
    write_output(path, (struct spvmut_bytes){(uint8_t *)text, strlen(text)});
    printf("%s\n", path);
    free(path);
    free(text);
    json_decref(page);
    free(folder);
    return EXIT_CLEAN;
}
