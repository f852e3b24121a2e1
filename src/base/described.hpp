// What a plain struct needs to be turned into JSON by codec.hpp, without the cost of including it.
#pragma once
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enum_to_string.hpp>
#include <optional>

namespace homeroom {

// An empty optional is written as null; an empty Omittable is left out.
template <class T>
struct Omittable : std::optional<T> {
  using std::optional<T>::optional;
};

template <class Enum>
const char* name_of(Enum value) {
  return boost::describe::enum_to_string(value, "");
}

}  // namespace homeroom
