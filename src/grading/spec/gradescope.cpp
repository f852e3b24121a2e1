#include "base/text.hpp"
#include "grading/intake/folders.hpp"
#include "grading/spec/formats.hpp"

namespace homeroom::grading {

Part read_gradescope(Files files) {
  // Zipping the enclosing folder is a common mistake, and an easy one to undo.
  while (!files.contains("run_autograder") && !top_folder(files).empty())
    lift(files, top_folder(files));
  if (!files.contains("run_autograder")) {
    throw Error{Code::invalid_input,
                {"The autograder has no run_autograder at its top",
                 "Zip setup.sh and run_autograder together with the tests."}};
  }
  Part part{.disk_mb = 1024};
  for (auto& [path, file] : files) {
    if (path == "run_autograder" || path.ends_with(".sh")) {
      file = {replace_all(without_byte_order_mark(file.bytes), "\r\n", "\n"), true};
      part.mentions += file.bytes;
    }
  }
  if (files.contains("setup.sh"))
    part.setup = {files.at("setup.sh").bytes, "/autograder/source", files};
  part.files = std::move(files);
  // Gradescope's defaults, with room for a JVM.
  part.tests.push_back({.kind = Test::Kind::autograder,
                        .name = "Autograder",
                        .points = 0,
                        .limits = sandbox_limits({.cpu_seconds = 600,
                                                  .wall_seconds = 600,
                                                  .memory_mb = 768 + 256,
                                                  .output_mb = 64,
                                                  .processes = 256},
                                                 nullptr)});
  return part;
}

}  // namespace homeroom::grading
