// Works out which agent a request means.
#pragma once
#include "interop/delegation/discovery.hpp"

namespace homeroom::delegation {

enum class Family { execution, evaluation };
BOOST_DESCRIBE_ENUM(Family, execution, evaluation)

const char* step_id_of(Family family);

struct Request {
  Family family;
  std::optional<std::string> agent_id;  // none of these is blank
  std::optional<std::string> connection_id;
  std::optional<std::string> connection_url;
  std::string tool_name;
  bool includes_live_results;

  bool has_connection() const { return connection_id || connection_url; }
  bool is_explicit() const { return agent_id || has_connection(); }
};

struct Target {
  Request request;
  Candidate candidate;
  std::optional<std::string> connection_id;
  std::optional<std::string> connection_url;
};
Target resolve(Context& context, const Request& request);

}  // namespace homeroom::delegation
