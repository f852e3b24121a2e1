// The words that planning, creating and the destinations share.
#pragma once
#include <optional>
#include <string>

#include "core/operation.hpp"
#include "courses/selection.hpp"
#include "workspaces/routing.hpp"

namespace homeroom::workspaces {

struct WorkspaceRequest : courses::AssignmentChoice {
  std::optional<std::string> language;
  std::optional<std::string> assignment_type;      // anything but coding or writing means "infer"
  std::optional<std::string> notion_content_mode;  // anything but text means structured
  std::optional<std::string> to;
  bool stubs = false;
};
BOOST_DESCRIBE_STRUCT(WorkspaceRequest, (courses::AssignmentChoice),
                      (language, assignment_type, notion_content_mode, to, stubs))

FieldNotes workspace_notes();

enum class DestinationKind { github, notion, folder };
BOOST_DESCRIBE_ENUM(DestinationKind, github, notion, folder)

enum class NotionMode { structured, text };
BOOST_DESCRIBE_ENUM(NotionMode, structured, text)

// How much starter code there is.
enum class Starter { whole, stubs, none };
BOOST_DESCRIBE_ENUM(Starter, whole, stubs, none)

struct Routing {
  AssignmentType assignment_type{};
  DestinationKind destination{};
  std::optional<std::string> language;
  std::optional<NotionMode> notion_content_mode;
};
BOOST_DESCRIBE_STRUCT(Routing, (), (assignment_type, destination, language, notion_content_mode))

struct Artifact {
  std::string kind;
  std::string url;
  Omittable<std::string> owner;  // of a repository
  Omittable<std::string> name;
  Omittable<std::string> id;    // of a page
  Omittable<std::string> path;  // of a folder
};
BOOST_DESCRIBE_STRUCT(Artifact, (), (kind, url, owner, name, id, path))

}  // namespace homeroom::workspaces
