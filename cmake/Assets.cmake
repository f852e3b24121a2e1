# Embeds assets/**, src/**.sql and the example that `demo` plays in one object file, so that editing
# them rebuilds no logic.
function(embed_assets target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} assets/* src/*.sql
       examples/grader/*.json)
  list(FILTER files EXCLUDE REGEX "__pycache__")
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  set(output ${CMAKE_BINARY_DIR}/embedded_assets.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${files}" -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/WriteAssets.cmake
    DEPENDS ${paths} ${PROJECT_SOURCE_DIR}/cmake/WriteAssets.cmake
    COMMENT "Embedding assets"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
