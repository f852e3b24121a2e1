#include <gtest/gtest.h>

#include <set>

#include "base/pattern.hpp"
#include "core/context.hpp"
#include "core/wording.hpp"
#include "mcp/server.hpp"

namespace homeroom::operations {
namespace {

TEST(Operations, AreDeclaredWholeAndOnce) {
  std::set<std::string> names;
  for (const Operation& operation : all_operations()) {
    SCOPED_TRACE(operation.name);
    EXPECT_TRUE(names.insert("tool " + std::string{operation.name}).second);
    EXPECT_TRUE(operation.command.empty() ||
                names.insert("command " + std::string{operation.command}).second);
    EXPECT_EQ(operation.examples.empty(), operation.command.empty());
    EXPECT_EQ(operation.route.has_value(), operation.caller != Caller::local_owner);
    EXPECT_EQ(operation.output_schema().at("type"), "object");
    for (const Field& field : operation.fields)
      EXPECT_TRUE(field.schema.contains("type")) << field.name;
  }
}

TEST(Operations, RequireEachPartOfTheirRoute) {
  for (const Operation& operation : all_operations()) {
    const std::string required = compact_json(operation.input_schema().at("required"));
    for (const auto& part :
         Pattern{R"(\{(\w+)\})"}.find_all(operation.route.value_or(Route{}).path)) {
      EXPECT_TRUE(required.contains(part[1])) << operation.name;
    }
  }
}

TEST(Operations, LetNoRemoteCallerNameAPath) {
  for (const Operation& operation : all_operations()) {
    const json::object properties = operation.input_schema().at("properties").as_object();
    for (const char* local : {"to", "brief", "course_export", "folder", "file", "create", "out"}) {
      EXPECT_FALSE(properties.contains(local)) << operation.name << ' ' << local;
    }
  }
}

TEST(Operations, ThatPublishAreToolsOnlyByTheOperatorsLeave) {
  std::vector table{operation_named("get_capabilities")};
  table[0].effect = Effect::irreversible;
  for (const bool has_leave : {false, true}) {
    Context context{operations::whole_program(),
                    Settings{{{"HOMEROOM_MCP_MAY_PUBLISH", has_leave ? "true" : ""}}, {}, {}},
                    [](const Activity&) {}};
    const auto ask = [&](const char* method) {
      return mcp::answer(context,
                         {{"jsonrpc", "2.0"},
                          {"id", 1},
                          {"method", method},
                          {"params", {{"name", "get_capabilities"}}}},
                         {}, table)
          .message;
    };
    EXPECT_EQ(array_at(ask("tools/list"), "/result/tools").size(), has_leave ? 1 : 0);
    EXPECT_EQ(value_at(ask("tools/call"), "/result/isError") == false, has_leave);
  }
}

TEST(Operations, AreSpelledAsEachFrontEndKnowsThem) {
  const Context own{whole_program(), Settings{{}, {}, {}}, [](const Activity&) {}};
  const Context hosted = own.as({.is_remote = true}, {{"CREDENTIAL_ENCRYPTION_KEY", "key"}});
  const Message message =
      "See {homeroom list-courses}. Run {homeroom login}. Set {GITHUB_TOKEN}. Use "
      "{change_account}.";
  EXPECT_EQ(spelled_for(own, message),
            "See `homeroom list-courses`. Run `homeroom login`. Set GITHUB_TOKEN.");
  EXPECT_EQ(spelled_for(own.through(FrontEnd::mcp), message),
            "See list_courses. Run `homeroom login`. Set GITHUB_TOKEN.");
  EXPECT_EQ(spelled_for(hosted.through(FrontEnd::http), message),
            "See GET /courses. Set GITHUB_TOKEN. Use PUT /account.");
  EXPECT_EQ(spelled_for(hosted.through(FrontEnd::app), message),
            "See the Courses page. Use the Account page.");
}

TEST(Operations, DeriveSchemasFromTheirTypes) {
  const Operation& create = operation_named("create_destination");
  const json::value input = create.input_schema();
  EXPECT_EQ(value_at(input, "/properties/course_id/type"), "integer");
  EXPECT_EQ(value_at(input, "/properties/execution_tool_name/default"), "execute");
  EXPECT_EQ(value_at(input, "/properties/public/default"), false);

  const json::value output = create.output_schema();
  EXPECT_EQ(compact_json(value_at(output, "/properties/route/properties/language/type")),
            R"(["string","null"])");
  EXPECT_EQ(compact_json(value_at(output, "/properties/artifacts/items/required")),
            R"(["kind","url"])");
}

}  // namespace
}  // namespace homeroom::operations
