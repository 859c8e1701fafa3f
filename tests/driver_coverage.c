/* Collects the counters of the library that its argument names. */
#include "harnesses/drivers/coverage.h"
#include "tests/support.h"

#include <dlfcn.h>

static const char *path;

/* The highest count in a map that starts with `initial` everywhere. */
static uint8_t collected(size_t size, uint8_t initial)
{
    uint8_t map[256];
    memset(map, initial, sizeof map);
    driver_coverage_collect(map, size);
    uint8_t most = 0;
    for (size_t i = 0; i < sizeof map; i++) {
        assert_true(i < size || map[i] == initial);
        most = map[i] > most ? map[i] : most;
    }
    return most;
}

static void counters_are_folded_and_cleared(void **state)
{
    assert_int_equal(collected(256, 0), 0);
    void *library = dlopen(path, RTLD_NOW);
    assert_non_null(library);
    void (*loop)(unsigned);
    *(void **)&loop = dlsym(library, "counted_loop");
    loop(7);
    assert_int_equal(collected(256, 0), 7);
    assert_int_equal(collected(256, 0), 0);
    loop(7);
    assert_true(collected(1, 0) > 7);
    loop(7);
    assert_int_equal(collected(256, 250), 255);

    /* As Vulkan's loader may. */
    loop(9);
    dlclose(library);
    assert_int_equal(collected(256, 0), 9);
}

int main(int argc, char **argv)
{
    path = argv[1];
    const struct CMUnitTest tests[] = {cmocka_unit_test(counters_are_folded_and_cleared)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
