// One thing that Homeroom can do. Every front end is derived from the table of these.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "operations/view.hpp"

namespace homeroom::workflow {
class Context;
}

namespace homeroom::operations {

using workflow::Context;

enum class Reach {
  everywhere,
  local,   // names a path or an address, so no remote caller may give it
  remote,  // has no flag
};

// What the type of an input's field cannot say about it.
struct FieldNote {
  std::string_view name;
  std::string_view help;
  std::string_view placeholder;  // FILE and DIR are completed as paths
  Reach reach = Reach::everywhere;
  std::vector<std::string> choices;  // that the command line insists on
  bool positional = false;
  bool required_remotely = false;
};
using FieldNotes = std::vector<FieldNote>;

struct Field : FieldNote {
  json::object schema;  // with its default
};

struct Route {
  std::string_view method;
  std::string_view path;  // with {field} for a part taken from the input
};

enum class Caller {
  user,         // anyone who is signed in, acting with their own tokens
  local_owner,  // only the person at this machine's command line
};

enum class Effect { reads, writes };

struct Declaration {
  std::string_view name;  // also the MCP tool's
  std::string_view command;
  std::optional<Route> route;
  Caller caller;
  Effect effect;
  std::string_view summary;
  std::vector<std::string_view> examples;
};

struct Result {
  json::value value;
  View view;
};

struct Operation : Declaration {
  std::vector<Field> fields;
  std::function<json::object()> output_schema;
  std::function<Result(Context&, const json::value& input)> run;

  // For remote callers.
  json::object input_schema() const;
};

const std::vector<Operation>& all_operations();
const Operation& operation_named(std::string_view name);

}  // namespace homeroom::operations
