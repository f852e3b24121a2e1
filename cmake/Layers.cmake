# Makes src/<name> the static library homeroom_<name>.
#
# src/ is on no include path. Each layer is reached through a folder that holds a link to it alone,
# so an include that points up, or at a layer not named in USES, does not compile.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  add_library(homeroom_${name} STATIC ${sources})

  set(window ${CMAKE_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${window})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${name} ${window}/${name} SYMBOLIC)
  target_include_directories(homeroom_${name} PUBLIC ${window})

  list(TRANSFORM arg_USES PREPEND homeroom_)
  target_link_libraries(homeroom_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
