add_executable(bench-validity bench/validity.c)
target_link_libraries(bench-validity PRIVATE spvmut-cli)
add_executable(bench-speed bench/speed.c)
target_link_libraries(bench-speed PRIVATE spvmut-harness ${CMAKE_DL_LIBS})
