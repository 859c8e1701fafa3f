pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)

file(GLOB sources CONFIGURE_DEPENDS *.c amber/*.c hunt/*.c reduce/*.c results/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(spvmut-cli STATIC ${sources})
target_link_libraries(spvmut-cli PUBLIC spvmut-workers PkgConfig::popt)

add_executable(spirv-mutate main.c)
target_compile_definitions(spvmut-cli PUBLIC SPVMUT_VERSION="${PROJECT_VERSION}")
target_link_libraries(spirv-mutate PRIVATE spvmut-cli)
# So that a crash of the linked optimizer has names for its frames.
set_target_properties(spirv-mutate PROPERTIES ENABLE_EXPORTS ON)
