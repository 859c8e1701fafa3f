pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET GLOBAL spng)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

# CMAKE_PREFIX_PATH picks the SPIRV-Tools under test, static or shared.
find_path(SPVMUT_TOOLS_HEADERS spirv-tools/optimizer.hpp REQUIRED)
find_library(SPVMUT_TOOLS_OPT_LIBRARY SPIRV-Tools-opt REQUIRED)
find_library(SPVMUT_TOOLS_LIBRARY SPIRV-Tools REQUIRED)
message(STATUS "SPIRV-Tools under test: ${SPVMUT_TOOLS_OPT_LIBRARY}")

file(GLOB sources CONFIGURE_DEPENDS interpreter/*.c interpreter/operations/*.c)
add_library(spvmut-interpreter STATIC ${sources})
target_link_libraries(spvmut-interpreter PUBLIC spvmut-internal m)
# Its float arithmetic must round exactly as it is written.
target_compile_options(spvmut-interpreter PRIVATE -ffp-contract=off -fno-math-errno)

add_library(spvmut-harness STATIC
  crash_log.c recovery.c suppression.c tally.c
  finding.c test_case.c trial.c oracles/optimizer.c oracles/refinement.c oracles/verdict.c
  oracles/validator.c oracles/tool.c targets/tool.c oracles/blame.c oracles/suspects.c
  oracles/difference_images.c oracles/driver.c targets/driver_results.c
  support/files.c targets/optimizer.cpp targets/spirv_tools.c)
target_include_directories(spvmut-harness SYSTEM PUBLIC "${SPVMUT_TOOLS_HEADERS}")
target_link_libraries(spvmut-harness PUBLIC spvmut-interpreter PkgConfig::jansson PkgConfig::xxhash
                      PkgConfig::spng "${SPVMUT_TOOLS_OPT_LIBRARY}" "${SPVMUT_TOOLS_LIBRARY}")

find_file(SPVMUT_VULKAN_REGISTRY vk.xml REQUIRED NO_DEFAULT_PATH
          PATHS "${Vulkan_INCLUDE_DIR}/../share/vulkan/registry")
add_custom_command(
  OUTPUT vulkan_tables.c
  COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/generate_vulkan_tables.py"
          "${SPVMUT_VULKAN_REGISTRY}" "${SPVMUT_SPIRV_HEADERS}/spirv/unified1" vulkan_tables.c
  DEPENDS ../scripts/generate_vulkan_tables.py ../scripts/grammar.py "${SPVMUT_VULKAN_REGISTRY}"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS targets/vulkan_*.c targets/pipelines/*.c)
add_library(spvmut-vulkan STATIC
  ${sources} vulkan_tables.c)
target_link_libraries(spvmut-vulkan PUBLIC spvmut-harness Vulkan::Headers ${CMAKE_DL_LIBS})

add_library(spvmut-driver-coverage OBJECT drivers/coverage.c)
target_link_libraries(spvmut-driver-coverage PUBLIC ${CMAKE_DL_LIBS})
target_link_options(spvmut-driver-coverage INTERFACE
                    LINKER:--export-dynamic-symbol=__sanitizer_cov_8bit_counters_init)

add_library(spvmut-drivers STATIC
  drivers/configuration.c drivers/crash_report.c drivers/derived.c drivers/examination.c drivers/job.c drivers/names.c
  drivers/packet.c drivers/panel.c drivers/profile_union.c drivers/serve.c drivers/statistics.c
  drivers/usage.c drivers/worker.c oracles/comparison.c oracles/driver_finding.c)
target_link_libraries(spvmut-drivers PUBLIC spvmut-harness)
target_compile_definitions(spvmut-drivers INTERFACE FEEDBACK_TARGET_FEATURES=131072)

add_executable(spirv-mutate-worker drivers/worker_main.c)
target_link_libraries(spirv-mutate-worker PRIVATE spvmut-drivers spvmut-vulkan spvmut-driver-coverage)
add_executable(spirv-mutate-optimizer drivers/optimizer_main.c)
target_link_libraries(spirv-mutate-optimizer PRIVATE spvmut-drivers)

# For programs that start workers, which must then be built too.
add_library(spvmut-workers INTERFACE)
target_link_libraries(spvmut-workers INTERFACE spvmut-drivers)
add_dependencies(spvmut-workers spirv-mutate-worker spirv-mutate-optimizer)

include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LINK_OPTIONS -fsanitize=fuzzer)
check_cxx_source_compiles(
  "extern \"C\" int LLVMFuzzerTestOneInput(const char *, unsigned long) { return 0; }"
  SPVMUT_HAS_LIBFUZZER)
unset(CMAKE_REQUIRED_LINK_OPTIONS)
if(NOT SPVMUT_HAS_LIBFUZZER)
  message(STATUS "No libFuzzer, so no fuzz-* and no hunts: they need clang and libclang-rt-dev")
endif()

find_library(SPVMUT_AFL_DRIVER libAFLDriver.a PATH_SUFFIXES afl HINTS ENV AFL_PATH)
find_file(SPVMUT_AFL_RUNTIME afl-compiler-rt.o PATH_SUFFIXES lib/afl HINTS ENV AFL_PATH
          PATHS ${CMAKE_SYSTEM_PREFIX_PATH})

# Adds NAME for libFuzzer and NAME-afl for AFL++, from fuzz_TARGET.c and any further sources.
function(spvmut_add_harness name target)
  set(folder "${PROJECT_SOURCE_DIR}/harnesses")
  set(sources "${folder}/fuzz_${target}.c" "${folder}/entry.c" "${folder}/feedback.c" ${ARGN})
  set(library spvmut-harness)
  if(target STREQUAL vulkan)
    set(library spvmut-workers)
  endif()
  if(SPVMUT_HAS_LIBFUZZER)
    add_executable(${name} ${sources} "${folder}/feedback_libfuzzer.c")
    target_link_libraries(${name} PRIVATE ${library} spirv-mutate-libfuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endif()
  if(SPVMUT_AFL_DRIVER AND SPVMUT_AFL_RUNTIME)
    add_executable(${name}-afl ${sources} "${folder}/feedback_afl.c" "${SPVMUT_AFL_RUNTIME}")
    target_link_libraries(${name}-afl PRIVATE ${library} "${SPVMUT_AFL_DRIVER}")
  endif()
endfunction()

foreach(target command opt val vulkan)
  spvmut_add_harness(fuzz-${target} ${target})
endforeach()
