// The man page, from the same table as the help.
#include "base/template.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/command.hpp"

namespace homeroom::cli {
namespace {

// The first mark keeps a leading dot or quote from being read as a request.
std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

json::object section_for(const Command& command) {
  json::array fields;
  for (const auto& field : command.fields) {
    const std::string value =
        field.choices.empty() ? std::string{field.placeholder} : join(field.choices, "|");
    fields.push_back({{"usage", roff(field.positional   ? value
                                     : is_switch(field) ? flag_of(field)
                                                        : flag_of(field) + ' ' + value)},
                      {"help", roff(field.help)}});
  }
  json::array examples;
  for (const auto example : command.examples) examples.emplace_back(roff(example));
  return {{"name", roff(command.name)},
          {"summary", roff(command.summary)},
          {"fields", std::move(fields)},
          {"examples", std::move(examples)}};
}

int print_manual(Console& console, const Call& /*call*/) {
  json::array commands;
  for (const Command& command : all_commands()) commands.push_back(section_for(command));
  console.print(render_template("description/homeroom.1.mustache",
                                {{"version", version()}, {"commands", std::move(commands)}}));
  return 0;
}

}  // namespace

Command manual_command() {
  return {"manual", "Print the man page", {"homeroom manual | man -l -"}, {}, print_manual};
}

}  // namespace homeroom::cli
