// Chooses what to hand in, in a form that the assignment takes.
#pragma once
#include "student/workspaces.hpp"

namespace homeroom::student {

struct ParcelRequest {
  std::vector<std::string> file;
  std::optional<std::string> url;
  std::optional<std::string> text;  // Markdown
  std::optional<std::string> as;
};
BOOST_DESCRIBE_STRUCT(ParcelRequest, (), (file, url, text, as))

struct ParcelFile {
  std::string name;
  std::int64_t size = 0;
  std::vector<std::string> contents;  // of a zip that we made
  std::string bytes;
};
BOOST_DESCRIBE_STRUCT(ParcelFile, (), (name, size, contents))

struct Parcel {
  std::optional<std::string> submission_type;
  std::vector<ParcelFile> files;
  std::optional<std::string> url;
  std::optional<std::string> text;  // HTML
  std::vector<std::string> left_out;
  std::vector<std::string> warnings;
};
BOOST_DESCRIBE_STRUCT(Parcel, (), (submission_type, files, url, text, left_out, warnings))

// `sent` is a file that came with the request.
Parcel parcel_for(Context& context, const Work& work, const ParcelRequest& request,
                  std::optional<ParcelFile> sent);

}  // namespace homeroom::student
