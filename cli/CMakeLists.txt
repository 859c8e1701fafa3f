pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)

file(GLOB sources CONFIGURE_DEPENDS *.c amber/*.c hunt/*.c reduce/*.c report/*.c results/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
file(GLOB templates CONFIGURE_DEPENDS report/templates/*.in)
add_custom_command(
  OUTPUT templates.c
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/report/templates"
          -DOUTPUT=templates.c -P "${CMAKE_CURRENT_SOURCE_DIR}/report/embed.cmake"
  DEPENDS ${templates} report/embed.cmake
  VERBATIM)
list(APPEND sources templates.c)
add_library(spvmut-cli STATIC ${sources})
target_link_libraries(spvmut-cli PUBLIC spvmut-workers PkgConfig::popt)

add_executable(spirv-mutate main.c)
target_compile_definitions(spvmut-cli PUBLIC SPVMUT_VERSION="${PROJECT_VERSION}")
target_link_libraries(spirv-mutate PRIVATE spvmut-cli)
# So that a crash of the linked optimizer has names for its frames.
set_target_properties(spirv-mutate PROPERTIES ENABLE_EXPORTS ON)
