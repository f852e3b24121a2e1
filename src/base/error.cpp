#include "base/error.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/text.hpp"

namespace homeroom {

Error as_error(const std::exception& failure) {
  if (const auto* error = dynamic_cast<const Error*>(&failure)) return *error;
  if (const auto* error = dynamic_cast<const std::filesystem::filesystem_error*>(&failure)) {
    if (error->code() == std::errc::no_space_on_device || error->code().value() == EDQUOT) {
      return {Code::disk_full,
              {fmt::format("The disk is full, so {} could not be written", error->path1().string()),
               "Free some space, then run the same command again."}};
    }
    return {error->code() == std::errc::no_such_file_or_directory ? Code::not_found
                                                                  : Code::invalid_input,
            {fmt::format("Cannot use {}: {}", error->path1().string(), error->code().message()),
             "Check the path, its permissions and the free disk space, then try again."}};
  }
  return {Code::internal,
          {fmt::format("Homeroom failed unexpectedly: {}", failure.what()),
           "Try again. If it happens again, report it with this message."}};
}

bool is_storage_failure(const std::exception& failure) {
  const Code code = as_error(failure).code();
  return code == Code::store_lost || code == Code::disk_full;
}

std::string explain(const std::exception& failure) {
  const Error error = as_error(failure);
  const std::string_view cause = error.what();
  return std::string{trim(
      fmt::format("{}. {}", cause.substr(0, cause.find_last_not_of(". \n") + 1), error.remedy()))};
}

}  // namespace homeroom
