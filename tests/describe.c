/* Calls describe_finding on each folder that is named, so that tests need no hunt. */
#include "cli/report/describe.h"

int main(int argc, char **argv)
{
    bool failed = false;
    for (int i = 1; i < argc; i++)
        failed |= !describe_finding(argv[i]);
    return failed;
}
