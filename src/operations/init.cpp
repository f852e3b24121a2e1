#include <fmt/core.h>

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/template.hpp"
#include "grading/language.hpp"
#include "operations/declare.hpp"

namespace homeroom::operations {
namespace {

struct InitInput {
  std::string folder;
  std::string language = "python";
  bool prompts = false;
};
BOOST_DESCRIBE_STRUCT(InitInput, (), (folder, language, prompts))

struct Initialized {
  std::string folder;
  std::vector<std::string> files;
  std::string next_step;
};
BOOST_DESCRIBE_STRUCT(Initialized, (), (folder, files, next_step))

using Texts = std::map<fs::path, std::string>;

Texts spec_in(const fs::path& folder, const grading::Language& language) {
  return {{folder / "homeroom.toml", render_template("languages/homeroom.toml.mustache",
                                                     {{"language", language.name},
                                                      {"entry", language.entry},
                                                      {"build", language.build},
                                                      {"run", language.run},
                                                      {"has_calls", !language.calls.empty()}})},
          {folder / "solution" / language.entry,
           std::string{asset("languages/" + language.name + "/sample")}}};
}

Texts prompts_in(const fs::path& folder) {
  Texts files;
  for (const auto& [name, text] : assets_under("prompts")) files[folder / "prompts" / name] = text;
  return files;
}

Initialized run(Context& /*context*/, const InitInput& input) {
  const grading::Language* language = grading::find_language(input.language);
  if (input.folder.empty() || language == nullptr) {
    throw Error{Code::usage,
                {input.folder.empty() ? "No folder was named"
                                      : fmt::format("Homeroom cannot grade \"{}\"", input.language),
                 fmt::format("Run it as `homeroom init DIR --language NAME`, with one of {}.",
                             grading::language_names())}};
  }
  const fs::path folder = input.folder;
  const Texts files = input.prompts ? prompts_in(folder) : spec_in(folder, *language);
  for (const auto& [path, text] : files) {
    if (fs::exists(path))
      throw Error{Code::conflict,
                  {path.string() + " exists already",
                   "Edit it, or name another folder. Nothing was changed."}};
  }
  Initialized output{
      input.folder,
      {},
      input.prompts ? "Edit those that you want to change, and delete the rest."
                    : fmt::format("Edit both, then try them with: homeroom grade {0} {0}/solution",
                                  input.folder)};
  for (const auto& [path, text] : files) {
    create_file(path, text);
    output.files.push_back(path.string());
  }
  return output;
}

View present(const Initialized& output) {
  View view{.closing = output.next_step};
  view.add_each("wrote", output.files);
  return view;
}

}  // namespace

Operation init() {
  return declare(
      {.name = "init",
       .command = "init",
       .caller = Caller::local_owner,
       .effect = Effect::writes,
       .summary = "Start a spec: a commented homeroom.toml and a solution that passes it",
       .examples = {"homeroom init lab3", "homeroom init lab4 --language java"}},
      {{.name = "folder",
        .help = "Where to write them",
        .placeholder = "DIR",
        .reach = Reach::local,
        .positional = true},
       {"language", "python, the default, or c, cpp, java, javascript or r", "NAME"},
       {"prompts", "Write the agents' prompts instead, for you to edit"}},
      run, present);
}

}  // namespace homeroom::operations
