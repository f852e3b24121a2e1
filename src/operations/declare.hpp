// Makes an Operation from a typed handler.
#pragma once
#include <algorithm>
#include <stdexcept>

#include "base/codec.hpp"
#include "operations/operation.hpp"

namespace homeroom::operations {

// `notes` has one entry for each field of Input, in the order in which help lists them.
template <class Input, class Output>
Operation declare(Declaration declaration, const FieldNotes& notes,
                  Output (*handler)(Context&, const Input&), View (*present)(const Output&)) {
  std::vector<Field> fields;
  fields.reserve(notes.size());
  for (const FieldNote& note : notes) fields.push_back({note, {}});
  const Input defaults{};
  codec::for_each_field(defaults, [&]<class Member>(std::string_view name, const Member& member) {
    const auto field = std::ranges::find(fields, name, &Field::name);
    if (field == fields.end()) throw std::logic_error{"no note for the field " + std::string{name}};
    field->schema = schema_of<Member>();
    field->schema["default"] = to_json(member);
  });
  return {std::move(declaration), std::move(fields), schema_of<Output>,
          [=](Context& context, const json::value& input) {
            const Output output = handler(context, from_json<Input>(input));
            return Result{to_json(output), present(output)};
          }};
}

}  // namespace homeroom::operations
