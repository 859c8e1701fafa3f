pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# Tests run in the build folder, where they find the seeds and the programs.
function(spvmut_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${PROJECT_BINARY_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 400 ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

add_library(test-support STATIC support.c)
target_link_libraries(test-support PUBLIC spvmut-cli spvmut-vulkan PkgConfig::cmocka)
foreach(name binary budget checker damaged engines every_step markers operations signatures step_cases)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE test-support)
  spvmut_add_test(${name} test_${name})
endforeach()
set_property(TEST operations APPEND PROPERTY ENVIRONMENT
             "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'")
target_sources(test_operations PRIVATE operation_cases.c)
target_link_libraries(test_engines PRIVATE spirv-mutate-libfuzzer ${CMAKE_DL_LIBS})

set(unittest Python3::Interpreter -B -m unittest)
spvmut_add_test(cli ${unittest} test_cli)

# A sanitizer's runtime must load first, so it cannot run beside a preloaded fault; and hunts
# have a fixed time, which a slow build would not fill.
if(SPVMUT_HAS_LIBFUZZER AND SPVMUT_AFL_DRIVER AND NOT SPVMUT_SANITIZE)
  add_library(planted-driver MODULE planted/driver.c)
  target_link_libraries(planted-driver PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
  target_include_directories(planted-driver SYSTEM PRIVATE "${SPVMUT_SPIRV_HEADERS}")

  spvmut_add_harness(planted-opt opt planted/optimizer.c)
  foreach(suffix "" -afl)
    target_link_options(planted-opt${suffix} PRIVATE -Wl,--wrap=optimize)
    set_target_properties(planted-opt${suffix} PROPERTIES OUTPUT_NAME fuzz-opt${suffix}
                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/planted/bin")
  endforeach()
  spvmut_add_test(harnesses ${unittest} test_harnesses)
  spvmut_add_test(hunt ${unittest} test_hunt)
  set_tests_properties(hunt PROPERTIES RUN_SERIAL ON)
endif()

add_executable(bench-validity bench/validity.c)
target_link_libraries(bench-validity PRIVATE spvmut-cli)
add_executable(bench-speed bench/speed.c)
target_link_libraries(bench-speed PRIVATE spvmut-harness ${CMAKE_DL_LIBS})
add_executable(bench-verdicts bench/verdicts.c)
target_link_libraries(bench-verdicts PRIVATE spvmut-cli)
add_executable(bench-agreement bench/agreement.c)
target_link_libraries(bench-agreement PRIVATE spvmut-cli)
